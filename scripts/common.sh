# shellcheck shell=bash
# What the other scripts share. They run from the top of the checkout.

# Installs the Debian packages that are missing, of those that the named sections of scripts/packages.txt list.
install_packages() {
    local section package missing=()
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian: install what scripts/packages.txt lists yourself." >&2
        return
    fi
    for section in "$@"; do
        while read -r package; do
            if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
                missing+=("$package")
            fi
        done < <(awk -v section="$section" '$1 == section { for (i = 2; i <= NF; i++) print $i }' scripts/packages.txt)
    done
    if ((${#missing[@]} > 0)); then
        local as_root=()
        ((EUID == 0)) || as_root=(sudo)
        echo "Installing Debian packages: ${missing[*]}" >&2
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
    fi
}

# build PRESET [TARGET...]
build() {
    local preset=$1
    shift
    cmake --preset "$preset" --log-level=WARNING >/dev/null
    cmake --build --preset "$preset" --parallel "$(nproc)" --target "${@:-all}"
}
