# shellcheck shell=bash
# Builds Kokkos and Kokkos Kernels from Debian's source package, trilinos. Debian's binary
# package has neither OpenMP nor Kokkos Kernels.

# Puts both source trees into FOLDER. apt gets a source list and a state folder of its own, so the
# system's settings stay as they are and root is not needed.
download_debian_kokkos() {
  local folder=$1 apt=$1/apt
  [[ -d $folder/packages ]] && return 0
  say "downloading Debian's Kokkos sources (166 MB)"
  rm -rf "$folder/unpacking"
  mkdir -p "$apt/lists/partial" "$folder/unpacking"
  local options=(-qq -o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt" -o "APT::Sandbox::User=$(id -un)")
  # shellcheck disable=SC2016 # apt expands these fields itself.
  apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' |
    grep -E ' (bookworm|stable|oldstable) main$' | sort -u >"$apt/sources.list" ||
    die "apt has no Debian 12 source with the component 'main'"
  apt-get "${options[@]}" update
  (cd "$apt" && apt-get "${options[@]}" source --download-only trilinos)
  tar -xf "$apt"/trilinos_*.orig.tar.* -C "$folder/unpacking" --strip-components=1 --wildcards \
    --no-wildcards-match-slash '*/packages/kokkos' '*/packages/kokkos-kernels'
  # Kokkos 3.4 predates gfx90a; it needs only the name.
  sed -i '/VEGA908/{p;s/VEGA908/VEGA90A/g;s/gfx908/gfx90a/g}' \
    "$folder/unpacking/packages/kokkos/cmake/kokkos_arch.cmake"
  mv "$folder/unpacking/packages" "$folder/packages"
  rm -rf "$apt" "$folder/unpacking"
}

# Builds once, and prints the prefix: debian_kokkos NAME CMAKE_OPTION...
debian_kokkos() (
  local data=${XDG_DATA_HOME:-$HOME/.local/share}/tilework package
  local prefix=$data/$1 log=$data/$1.log
  shift
  mkdir -p "$data"
  exec 9>"$data/lock" 3>&1 1>&2
  flock 9
  if [[ ! -f $prefix/complete ]]; then
    download_debian_kokkos "$data/source"
    say "building Kokkos and Kokkos Kernels into $prefix"
    rm -rf "$prefix" "$prefix.build" "$log"
    for package in kokkos kokkos-kernels; do
      {
        cmake -S "$data/source/packages/$package" -B "$prefix.build/$package" \
          -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib \
          -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DKokkos_ROOT="$prefix" -DKokkos_ENABLE_SERIAL=ON \
          -DKokkosKernels_ADD_DEFAULT_ETI=OFF "$@" &&
          cmake --build "$prefix.build/$package" --target install --parallel "$(build_jobs)"
      } >>"$log" 2>&1 || die "$package did not build; see $log"
    done
    rm -rf "$prefix.build"
    touch "$prefix/complete"
  fi
  echo "$prefix" >&3
)
