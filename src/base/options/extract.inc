PZ_INTEGER(bins, "bins", "N", 0, 2, 4096, "grey levels between a region's extremes (default: 32)")
PZ_NUMBER(bin_width, "bin-width", "X", 0, 1e-30, 1e30, "grey levels of this fixed width instead, as CT needs")
PZ_TEXT(mask_label, "mask-label", "N|all", "which value of a mask with several is the region")
PZ_SWITCH(size, "size", "add the region's area, and with --nuclei their number")
PZ_SWITCH(nuclei, "nuclei", "measure the nuclei of H&E images, found by Parzen or given as masks")
PZ_NUMBER(nucleus_diameter, "nucleus-diameter", "PIXELS", 24, 4, 500,
          "a typical nucleus, for finding them (default: 24, which suits 40x)")
PZ_CHOICE(edge_nuclei, "edge-nuclei", "auto|keep|drop",
          "nuclei cut by the image's edge (default: keep given ones, drop found ones)")
PZ_PATH(image_folder, "image-folder", "DIR", "where the images' paths start (default: the list's folder)")
PZ_PATH(overlays, "overlays", "DIR", "write each image here with the outline of what was measured")
PZ_PATH(save_masks, "save-masks", "DIR", "write each region, or the numbered nuclei, here as a mask")
