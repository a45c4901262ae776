#!/usr/bin/env bash
# crates.io checks a package only when it is uploaded, and by then the crates before it are published
# for good. So its rules are checked here, and that each package carries its licences.
source .ci/lib.sh
need_packages jq

cargo metadata --no-deps --format-version 1 --locked | jq '.packages' >"$scratch/packages.json"

# Prints a line for each fault in the manifest of a published package. The categories of crates.io
# cannot be read offline, so a new one is looked up there and then added to this list.
faults_of_manifests() {
  jq --raw-output --argjson categories '["algorithms", "command-line-utilities"]' '
    map(select(.publish == []).name) as $unpublished
    | .[] | select(.publish != [])
    | "\(.name): " + (
        (("description", "license", "readme") as $field
          | select(.[$field] // "" | test("\\S") | not) | "it has no \($field)"),
        (("keywords", "categories") as $field
          | select(.[$field] | length > 5) | "it has more than 5 \($field)"),
        (.keywords[] | select(length > 20) | "the keyword \(.) is longer than 20 characters"),
        (.keywords[] | select(test("^[A-Za-z0-9][A-Za-z0-9_+-]*$") | not)
          | "the keyword \(.) has a character that crates.io refuses"),
        ((.categories - $categories)[] | "the category \(.) is not known to exist"),
        (.dependencies[] | select(.kind != "dev" or .path == null)
          | (select(.req == "*") | "the dependency \(.name) has no version"),
            (select(.name | IN($unpublished[])) | "the dependency \(.name) is not published"))
      )' "$scratch/packages.json"
}

# Prints a line for each file that a published package lacks. Each crate links to the licences at the
# root, and a checkout without symbolic links would hold a path in place of the text.
faults_of_contents() {
  local name manifest file
  jq --raw-output '.[] | select(.publish != []) | "\(.name) \(.manifest_path)"' "$scratch/packages.json" |
    while read -r name manifest; do
      cargo package --list --quiet --locked --allow-dirty --package "$name" >"$scratch/files"
      for file in README.md LICENSE-*; do
        grep -qxF "$file" "$scratch/files" || echo "$name: the package lacks $file"
      done
      for file in LICENSE-*; do
        cmp -s "$file" "${manifest%/*}/$file" || echo "$name: $file is not the text at the root"
      done
    done
}

faults_of_manifests >"$scratch/faults"
faults_of_contents >>"$scratch/faults"
if [[ -s $scratch/faults ]]; then
  cat "$scratch/faults" >&2
  exit 1
fi
echo "Every published package has its licences and a manifest that crates.io accepts"
