#!/bin/sh
# Adds the planner in this folder to your menu and commands, and opens *.plan.json files with it.
# `install.sh --remove` undoes that. Neither needs root, and neither touches your plans or settings.
set -eu
here=$(cd "$(dirname "$0")" && pwd -P)
name=ai-center-planner
data=${XDG_DATA_HOME:-$HOME/.local/share}
link=$HOME/.local/bin/planner
entry=$data/applications/$name.desktop
mime=$data/mime/packages/$name.xml
png=$data/icons/hicolor/256x256/apps/$name.png
svg=$data/icons/hicolor/scalable/apps/$name.svg

link_is_ours() {
    [ -L "$link" ] && case $(readlink "$link") in "$here/planner" | */$name*/planner) ;; *) false ;; esac
}

add() {
    for file in "$link" "$entry" "$mime" "$png" "$svg"; do mkdir -p "$(dirname "$file")"; done
    cp "$here/desktop/$name.xml" "$mime"
    cp "$here/desktop/$name.png" "$png"
    cp "$here/desktop/$name.svg" "$svg"
    # A desktop entry escapes twice: once inside the quotes, and once more as a value.
    quoted=$(printf '%s' "$here/planner" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
    grep -v '^Exec=' "$here/desktop/$name.desktop" >"$entry"
    printf 'Exec=env PLANNER_FROM_DESKTOP=1 "%s" %%f\n' "$quoted" >>"$entry"
    if link_is_ours || { [ ! -e "$link" ] && [ ! -L "$link" ]; }; then
        ln -sf "$here/planner" "$link"
    else
        echo "$link is another program, and was left alone. The command is $here/planner."
    fi
    echo "AI Center Planner is in your menu. Keep this folder where it is, or run install.sh again after moving it."
}

remove() {
    rm -f "$entry" "$mime" "$png" "$svg"
    if link_is_ours; then rm "$link"; fi
    echo "AI Center Planner is out of your menu. You can delete $here."
}

case "$*" in
    "") add ;;
    --remove) remove ;;
    *) echo "usage: install.sh [--remove]" >&2; exit 2 ;;
esac
if [ -d "$data/mime/packages" ] && command -v update-mime-database >/dev/null; then
    update-mime-database "$data/mime"
fi
if [ -d "$data/applications" ] && command -v update-desktop-database >/dev/null; then
    update-desktop-database "$data/applications"
fi
