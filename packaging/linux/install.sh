#!/bin/sh
# Adds Mnemoscope to this user's application menu, PATH and shell completion. No store is touched.
#   install.sh            for the app in this folder, or else the mnemoscope on the PATH
#   install.sh --remove   takes it all out again
set -eu

here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
link=$HOME/.local/bin/mnemoscope
entry=$data/applications/mnemoscope.desktop
icon=$data/icons/hicolor/scalable/apps/mnemoscope.svg
metainfo=$data/metainfo/app.mnemoscope.Mnemoscope.metainfo.xml
for_bash=$data/bash-completion/completions/mnemoscope
for_fish=$data/fish/vendor_completions.d/mnemoscope.fish

fail() {
    echo "error: $*" >&2
    exit 1
}

write() {
    mkdir -p "$(dirname "$1")"
    cat >"$1"
}

case ${1:-} in
--remove)
    rm -f "$entry" "$icon" "$metainfo" "$for_bash" "$for_fish"
    [ "$(readlink "$link")" != "$here/mnemoscope" ] || rm "$link"
    echo "Mnemoscope is out of the menu. Your stores are where they were."
    exit
    ;;
?*) fail "the only option is --remove." ;;
esac

if [ -x "$here/mnemoscope" ]; then
    program=$here/mnemoscope
    write "$icon" <"$here/mnemoscope.svg"
    if [ -e "$link" ] && [ "$(readlink "$link")" != "$program" ]; then
        echo "warning: $link is another install, and was left as it is." >&2
    else
        mkdir -p "$(dirname "$link")"
        ln -sf "$program" "$link"
    fi
else
    program=$(command -v mnemoscope) || fail "mnemoscope is not on the PATH. Install it first."
    write "$icon" <"$here/../../resources/icons/mnemoscope.svg"
fi

# A desktop entry escapes twice: once for the quoted argument, and once for the value that holds it.
quoted=$(printf %s "$program" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
while IFS= read -r line; do
    case $line in
    Exec=mnemoscope*) printf 'Exec="%s"%s\n' "$quoted" "${line#Exec=mnemoscope}" ;;
    *) printf '%s\n' "$line" ;;
    esac
done <"$here/mnemoscope.desktop" | write "$entry"
write "$metainfo" <"$here/$(basename "$metainfo")"
_MNEMOSCOPE_COMPLETE=bash_source "$program" | write "$for_bash"
_MNEMOSCOPE_COMPLETE=fish_source "$program" | write "$for_fish"
echo "Mnemoscope is in your application menu."
