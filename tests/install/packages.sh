#!/usr/bin/env bash
# Builds the packages from the last commit, removes the build, and uses each as a new user would.
#
#     sudo tests/install/packages.sh [tarball] [deb] [wheel] [git]
#
# All four by default, which takes three builds. The tarball and the .deb are tried in root folders of their
# own, which needs root, patchelf, dpkg-dev, file and debootstrap. Nothing is installed on this system.
set -euo pipefail
repository=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
parts=" ${*:-tarball deb wheel git} "
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
cd "$work"

wanted() {
    [[ $parts == *" $1 "* ]]
}

# inside ROOT COMMAND... sees only ROOT, and a /proc that goes when the command ends.
inside() {
    env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive \
        "$(command -v unshare)" --pid --fork --mount-proc --root "$@"
}

# use FOLDER DATA COMMAND... uses the parts that rely on different libraries and helper programs.
# FOLDER is where COMMAND works, and DATA is share/parzen as COMMAND sees it.
use() {
    local folder=$1 table=$2/config/data/wine.csv experiment=$2/config/quick-start.cfg
    shift 2
    "$@" search "$table" --max-size 3 --csv -q | cmp - "$work/expected.csv"
    "$@" search "$table" --max-size 1 --classifier svm -q | grep flavanoids >/dev/null
    "$@" train "$table" --max-size 2 -o wine.model -q >/dev/null
    "$@" predict wine.model "$table" -q 2>/dev/null | grep -c class_2 >/dev/null
    "$@" run "$experiment" -q >/dev/null
    cp "$work"/images/* "$folder"
    "$@" extract cases.csv -q | cmp - "$work/expected-features.csv"
}

# A PNG and a DICOM image, which start one helper program each.
make_images() {
    mkdir images
    python3 - <<'END'
import struct, zlib

def png(name, pixel):
    rows = b"".join(bytes([0] + [pixel(x, y) for x in range(16)]) for y in range(16))
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", 16, 16, 8, 0, 0, 0, 0), b"IDAT" + zlib.compress(rows), b"IEND"]
    body = b"".join(struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    open(f"images/{name}", "wb").write(b"\x89PNG\r\n\x1a\n" + body)

png("a.png", lambda x, y: x * y)
png("mask.png", lambda x, y: 255 * (2 < x < 13 and 2 < y < 13))
open("b.pgm", "wb").write(b"P5\n16 16\n255\n" + bytes(range(256)))
END
    gdcmimg b.pgm images/b.dcm
    printf 'case,image,mask,label\n1,a.png,mask.png,a\n2,b.dcm,mask.png,b\n' >images/cases.csv
}

check_tarball() {
    mkdir -p bare/proc bare/dev bare/tmp unpacked
    mknod bare/dev/null c 1 3
    for library in $(ldd /bin/true | grep -o '/[^ ]*') $(ldconfig -p | grep -Po '/\S*/lib(m|dl|rt|pthread)\.so\.\d$'); do
        cp --parents "$library" bare
    done
    tar -xf parzen-*.tar.gz -C unpacked
    mv unpacked/parzen-* "bare/moved here"
    use bare "/moved here/share/parzen" inside bare "/moved here/bin/parzen"
    cc -o bare/example "$repository/tests/install/example.c" -I"bare/moved here/include" \
        -L"bare/moved here/lib" -lparzen -Wl,-rpath,"/moved here/lib"
    inside bare /example "/moved here/share/parzen/config/data/wine.csv"
    echo "It needs $(find "bare/moved here" -type f -exec objdump -T {} + 2>/dev/null | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -1)"
}

check_deb() {
    local release mirror
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' "Release: $release" | sed -n 1p)
    debootstrap --variant=minbase "$release" system "$mirror" >debootstrap.log
    sed -i '/^deb /{/universe/!s/ubuntu.*/& universe/}' system/etc/apt/sources.list
    apt-config dump Acquire::http >system/etc/apt/apt.conf.d/proxy
    cp /etc/hosts system/etc
    cp parzen_*.deb system/parzen.deb
    dpkg-deb --field system/parzen.deb Depends Recommends
    inside system apt-get update -qq
    inside system apt-get install -y -qq --no-install-recommends /parzen.deb >apt.log
    [[ -z $(inside system dpkg --verify parzen) ]]
    inside system ldconfig -p | grep libparzen.so.0
    use system /usr/share/parzen inside system parzen
    inside system dpkg --purge parzen
    [[ -z $(find system/usr -name '*parzen*') ]]
}

# check_pip NAME REQUIREMENT
check_pip() (
    python3 -m venv "$1/venv"
    cd "$1"
    venv/bin/pip install --quiet --disable-pip-version-check "$2"
    use . venv/share/parzen venv/bin/parzen
    venv/bin/python - <<'END'
from importlib.resources import files
from parzen import PNNClassifier, PNNSelector
from sklearn.datasets import load_wine
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

assert (files("parzen") / "py.typed").is_file()
pipeline = make_pipeline(PNNSelector(max_size=3), PNNClassifier())
assert cross_val_score(pipeline, *load_wine(return_X_y=True)).mean() > 0.85
END
)

git clone --quiet "$repository" source
make_images
cmake -S source -B build -DPARZEN_TESTS=OFF --log-level=WARNING
cmake --build build --parallel "$(nproc)" >build.log
build/parzen search source/config/data/wine.csv --max-size 3 --csv -q >expected.csv
(cd images && ../build/parzen extract cases.csv -q) >expected-features.csv
! wanted tarball || cpack --config build/CPackConfig.cmake -G TGZ
! wanted deb || cpack --config build/CPackConfig.cmake -G DEB
! wanted wheel || python3 -m pip wheel --quiet --disable-pip-version-check --no-deps ./source
rm -rf source build _CPack_Packages
du -h parzen*  2>/dev/null || true

for part in $parts; do
    case $part in
    tarball | deb) "check_$part" ;;
    wheel) check_pip wheel "$work"/parzen-*.whl ;;
    git) check_pip git "git+file://$repository" ;;
    *) echo "There is no package '$part'" >&2 && exit 2 ;;
    esac
    echo "$part: passed"
done
