# Builds the entry's package, less any other file in it that has a `main` of its own.
export GOCACHE=/tmp/go-cache GOPROXY=off GOTOOLCHAIN=local CGO_ENABLED=0

# `go mod init` writes its author's version, which an older Go refuses whatever the code needs.
installed=$(go env GOVERSION | grep -Eo '[0-9]+\.[0-9]+')
if [ -f go.mod ]; then
  asked=$(sed -En 's/^go +([0-9]+\.[0-9]+).*/\1/p' go.mod)
  older=$(printf '%s\n' $asked $installed | sort -V | head -n 1)
  sed -Ei "1s/^\xEF\xBB\xBF//; /^toolchain /d; s/^go +[0-9].*/go $older/" go.mod
fi

# `go list` leaves out the files that are for other systems.
folder=$(dirname "$MAIN")
(cd "$folder" && GO111MODULE=auto go list -e -f '{{join .GoFiles "\n"}}') >/tmp/for-this-system
for source; do
  shift
  [ "$source" != "$MAIN" ] && [ "$(dirname "$source")" = "$folder" ] &&
    grep -qxF "${source##*/}" /tmp/for-this-system && set -- "$@" "$source"
done
go build -o .bot "$MAIN" "$@"
