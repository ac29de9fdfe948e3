#!/usr/bin/env bash
# Runs tilework-cg, which is $1, as a user would, and checks its exit codes, words and files.
set -euo pipefail
program=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect CODE WORDS ARGUMENT...
expect() {
  local code=0
  "$program" "${@:3}" >output 2>&1 || code=$?
  if ((code != $1)) || ! grep -qF -- "$2" output; then
    fail "tilework-cg ${*:3}: expected $1 and '$2', but got $code and: $(<output)"
  fi
}

# write FILE FORM LINE...
write() { printf '%s\r\n' "%%MatrixMarket matrix $2" "${@:3}" >"$1"; }

rounded() { awk 'NR > 2 { printf "%.6f ", $1 }' "$1"; }

write a.mtx 'coordinate integer symmetric' '2 2 4' '1 1 4' '2 1 1' '2 2 1' '2 2 2'
write b.mtx 'array real general' '2 1' 6 7
expect 0 'iterations  2' a.mtx --out x.mtx
[[ $(rounded x.mtx) == '1.000000 1.000000 ' ]] || fail "A x = A 1 gave $(<x.mtx)"
expect 0 converged a.mtx --rhs b.mtx --out x.mtx --tol 1e-12
[[ $(rounded x.mtx) == '1.000000 2.000000 ' ]] || fail "A x = b gave $(<x.mtx)"
gzip -k a.mtx b.mtx
rm x.mtx
expect 0 converged a.mtx.gz --rhs b.mtx.gz --out x.mtx --tol 1e-12
[[ $(rounded x.mtx) == '1.000000 2.000000 ' ]] || fail "the gzip files gave $(<x.mtx)"
head -c -2 a.mtx >unended-a.mtx
head -c -2 b.mtx >unended-b.mtx
unended='the last line has no end, so it may be cut off; it was read as'
expect 0 "warning: unended-a.mtx: $unended '2 2 2'" unended-a.mtx
expect 0 "warning: unended-b.mtx: $unended '7'" a.mtx --rhs unended-b.mtx
expect 0 '60 x 60, 326 entries' --poisson 3x4x5
expect 0 'iteration 10:' --poisson 12
expect 0 --poisson --help

# None of these may touch the solution that is already there.
cp x.mtx kept.mtx
head -c -7 a.mtx >cut.mtx
write range.mtx 'coordinate real general' '2 2 2' '1 1 1' '3 2 1'
write wide.mtx 'coordinate real general' '1 2 1' '1 1 1'
write skewed.mtx 'array real general' '2 2' 4 1 2 3
write negative.mtx 'array real symmetric' '2 2' 4 1 -3
write singular.mtx 'array real symmetric' '2 2' 1 -1 1
write hollow.mtx 'coordinate real general' '2000000000 2000000000 1' '1 1 1'
expect 2 'cut off' cut.mtx --out x.mtx
head -c -4 a.mtx.gz >cut.mtx.gz
expect 2 'the gzip data is cut off' cut.mtx.gz --out x.mtx
expect 2 'line 4: the row 3 is outside' range.mtx --out x.mtx
expect 2 'not square' wide.mtx --out x.mtx
expect 2 'not symmetric' skewed.mtx --out x.mtx
expect 2 'try --method bicgstab' skewed.mtx --method cg
for matrix in singular hollow; do
  expect 2 'the matrix is singular' $matrix.mtx --method bicgstab --out x.mtx
done
expect 1 'broke down' singular.mtx --rhs b.mtx --method bicgstab --max-iterations 999 --out x.mtx
for matrix in negative singular hollow; do
  expect 2 'not positive definite' $matrix.mtx --out x.mtx
done
expect 2 'expected a vector of 8' --poisson 2 --rhs b.mtx --out x.mtx
expect 2 'overwrite an input' a.mtx --rhs x.mtx --out ./x.mtx
expect 1 'not converged' --poisson 12 --max-iterations 2 --out x.mtx
code=0
"$program" a.mtx --out x.mtx >/dev/full 2>output || code=$?
if ((code != 2)) || ! grep -q 'standard output: cannot write: No space' output; then
  fail "results onto a full disk gave $code and: $(<output)"
fi
cmp x.mtx kept.mtx

expect 0 converged skewed.mtx --rhs b.mtx --method bicgstab --out x.mtx
[[ $(rounded x.mtx) == '0.400000 2.200000 ' ]] || fail "BiCGStab gave $(<x.mtx)"
expect 0 converged negative.mtx --method bicgstab
expect 2 --method a.mtx --method gauss

expect 2 'cannot read' absent.mtx
expect 2 'cannot write' a.mtx --out absent/x.mtx
expect 2 'not built' a.mtx --backend abacus
expect 2 --tol a.mtx --tol nan
expect 2 --poisson --poisson 0
expect 2 'tilework-cg: ' --poisson 100000
expect 2 required
