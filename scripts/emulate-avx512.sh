#!/usr/bin/env bash
# Runs the AVX-512 kernel on a machine that lacks it: Bochs, as a Tiger Lake, boots Linux with the
# release binary, the kernels' tests and the fuzzer. Needs x86-64 Debian and
#   apt-get install bochs bochs-term bochsbios vgabios busybox cpio g++ isolinux jq xorriso
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root
mkdir -p "$root"/{bin,dev,inputs,proc,tests,tmp} "$work/iso"

# Copies the programs that a cargo command builds into a folder of the guest.
build() {
  cargo "${@:2}" --release --locked --message-format json-render-diagnostics |
    jq -r '.executable // empty' | xargs -r cp -t "$root/$1"
}
build bin build -p casemill -p casemill-fuzz
build tests test --no-run -p casemill-simd -p casemill-puzzle -p casemill-knight \
  --test operations --test rule --test tours
cp "$(command -v busybox)" "$root/bin"
for program in "$root"/{bin,tests}/*; do
  ldd "$program" 2>/dev/null || true
done | grep -o '/[^ ]*' | sort -u | xargs cp --parents -t "$root"

# The guest must give the answers that the scalar kernel gives here.
g++ -O2 -o "$work/make_input" benches/peers/make_input.cpp
for recipe in "puzzle "{"2 999 999","3 0 0","300 99 2","2000 15 15","5000 4 4","50000 3 3"}" 1" \
  "knight "{"500 0 0 1 0","5000 10 10 1 5","500 3 0 1 0","40 30 30 1 12"}; do
  xargs "$work/make_input" <<<"$recipe" >"$root/inputs/${recipe// /-}.in"
done
cp data/forms/*.in "$root/inputs"
for input in "$root"/inputs/*.in; do
  CASEMILL_KERNEL=scalar "$root/bin/casemill" solve -q "$input" -o "${input%.in}.ans"
done

cat >"$root/init" <<'GUEST'
#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t proc proc /proc
mount -t devtmpfs dev /dev
sh -ex -o pipefail <<'CHECKS' && echo ALL PASSED
export CASEMILL_KERNEL=avx512
for input in /inputs/*.in; do
  casemill solve -q -j 2 $input | cmp - ${input%.in}.ans
done
casemill-fuzz reader --time 1s # on the guest's clock, which is far slower than ours
for test in /tests/*; do
  $test --skip state_space --skip search_of_the_states
done
CHECKS
sleep 1 # for the serial line to drain
poweroff -f
GUEST
chmod +x "$root/init"
(cd "$root" && find . | cpio --quiet -o -H newc) >"$work/iso/initrd"

linux=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends:/ { print $2; exit }')
(cd "$work" && apt-get download -qq "$linux")
dpkg-deb --fsys-tarfile "$work"/*.deb | tar -xO --wildcards './boot/vmlinuz-*' >"$work/iso/linux"
cp /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 "$work/iso"
# Linux is kept from features that casemill does not use and Bochs may describe differently.
echo "default linux initrd=initrd console=ttyS0,115200 quiet mitigations=off" \
  "clearcpuid=fsrm,pku,xsaves,xsavec" >"$work/iso/isolinux.cfg"
xorriso -report_about SORRY -as mkisofs -o "$work/boot.iso" -b isolinux.bin -no-emul-boot \
  -boot-load-size 4 -boot-info-table "$work/iso"

cd "$work"
cat >bochsrc <<'MACHINE'
cpu: model=tigerlake, ips=200000000, reset_on_triple_fault=0
megs: 512
ata0-master: type=cdrom, path=boot.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=console
display_library: term
sound: driver=dummy
panic: action=fatal
log: bochs.log
MACHINE
touch console
# Debian's Bochs starts in its debugger, and it reports even a power-off as a failure. Nobody reads
# its screen, which a blinking cursor would fill until it blocks; a VT100 cannot hide its cursor.
TERM=vt100 timeout --foreground 1h bochs -q -f bochsrc -rc <(echo continue) </dev/null &>bochs.out &
tail -n +1 -f --pid $! console
grep -q '^ALL PASSED' console || { tail bochs.out && false; }
