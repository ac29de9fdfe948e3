# shellcheck shell=bash
# What the scripts share: messages, package installation and the build folder.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

say() { printf 'tilework: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 1
}

os_release() { sed -n "s/^$1=//p" /etc/os-release 2>/dev/null | tr -d '"'; }

is_debian_or_ubuntu() { [[ $(os_release ID) =~ ^(debian|ubuntu)$ ]]; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs those of the named Debian packages that are missing.
install_packages() {
  local package missing=()
  for package in "$@"; do
    dpkg-query -W -f '${db:Status-Abbrev}\n' "$package" 2>/dev/null | grep -q '^.i ' ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ! is_debian_or_ubuntu; then
    say "this is neither Debian nor Ubuntu, so nothing is installed for you. If the build stops,"
    say "install your system's equivalents of: ${missing[*]}"
    return 0
  fi
  say "installing, as root: ${missing[*]}"
  # Two scripts take turns. The first step finishes an installation that was interrupted.
  as_root env DEBIAN_FRONTEND=noninteractive flock /var/lib/dpkg sh -c \
    'dpkg --configure --pending; apt-get -qq update;
     apt-get -qq install --no-install-recommends "$@"' sh "${missing[@]}" >&2 ||
    die "could not install them. Ask for: apt-get install ${missing[*]}"
}

# Configures FOLDER for the Kokkos under PREFIX: configure FOLDER PREFIX [CMAKE_OPTION...]
configure() {
  local folder=$1 prefix=$2 stamp=$1/kokkos-prefix
  shift 2
  # CMake remembers where it found Kokkos, and would ignore another prefix. 3.22 has no --fresh.
  [[ -f $stamp && $(<"$stamp") == "$prefix" ]] || rm -rf "$folder"/{CMakeCache.txt,CMakeFiles}
  cmake -S "$root" -B "$folder" -DKokkos_ROOT="$prefix" --log-level=NOTICE "$@" >&2
  printf '%s\n' "$prefix" >"$stamp"
}

# A compiler that instantiates Kokkos kernels takes up to 2 GiB.
build_jobs() {
  local cores by_memory
  cores=$(env -u OMP_NUM_THREADS nproc)
  by_memory=$(awk '/^MemAvailable/ { print int($2 / 2097152) + 1 }' /proc/meminfo)
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((cores < by_memory ? cores : by_memory))}"
}
