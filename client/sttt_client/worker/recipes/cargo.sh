# Cargo resolves every crate that a manifest names, so those that only tests need are taken out.
find /bot -name Cargo.lock -delete
find /bot -name vendor -prune -o -name Cargo.toml -exec \
  sed -i '/^\s*\[/h; G; /\n\s*\[[^]]*dev-dependencies/d; s/\n.*//' {} +

# What `cargo vendor` wrote, with the hidden files that a hand-in leaves out.
export CARGO_HOME=/tmp/cargo
mkdir "$CARGO_HOME"
if [ -d vendor ]; then
  for crate in vendor/*/; do echo '{"files": {}}' >"$crate.cargo-checksum.json"; done
  printf '[source.crates-io]\nreplace-with = "own"\n[source.own]\ndirectory = "%s"\n' \
    "$PWD/vendor" >"$CARGO_HOME/config.toml"
fi

export RUSTFLAGS='-C target-cpu=native -C strip=debuginfo'
cargo build --release --offline --quiet --bins --target-dir /tmp/target \
  --message-format json-render-diagnostics >/tmp/made || exit

program=$(grep -F "\"src_path\":\"$PWD/${MAIN#./}\"" /tmp/made |
  sed -n 's/.*"executable":"\([^"]*\)".*/\1/p' | head -n 1)
[ -n "$program" ] || { echo "no program was made from $MAIN"; exit 1; }
cp "$program" .bot
rm -rf vendor
