PZ_PATH(report, "report", "FILE.html", "also write a page with figures, and each figure beside it as SVG")
