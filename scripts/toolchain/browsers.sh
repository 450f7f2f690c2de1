# Sourced by scripts/test and scripts/bench: makes sure that Chromium, Firefox and pdftotext are on PATH.

has_any() { type -P "$@" | grep -q .; }

missing=()
has_any chromium chromium-browser google-chrome || missing+=(chromium fonts-liberation)
has_any firefox-esr firefox || missing+=(firefox-esr)
has_any pdftotext || missing+=(poppler-utils)

if [ ${#missing[@]} -gt 0 ]; then
  as_root=()
  if [ "$(id -u)" != 0 ]; then as_root=(sudo); fi
  if ! has_any apt-get; then
    echo "The browser tests need these on PATH, and there is no apt-get to install them: ${missing[*]}" >&2
    exit 2
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
fi
