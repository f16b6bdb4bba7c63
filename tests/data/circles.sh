#!/usr/bin/env bash
# circles.sh ARCHIVE...: names the object files that call one another, directly or in a circle.
set -euo pipefail

for archive; do
  # An archive keeps no folders, so members are told apart by their place in it.
  nm "$archive" | awk -v archive="${archive##*/}" '
    /:$/ { member = archive "/" NR "/" $1 }
    $(NF > 1 ? NF - 1 : 1) == "T" { print "defines", $NF, member }
    $1 == "U" { print "uses", $2, member }'
done | sort | awk '$1 == "defines" { owner[$2] = $3 } $1 == "uses" && owner[$2] { print $3, owner[$2] }' | tsort >/dev/null
