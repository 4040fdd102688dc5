#!/usr/bin/env bash
# Runs a command as two workers, each in a network namespace of its own, joined by one virtual cable.
#   two_hosts.sh MPIEXEC COMMAND...
# The last line on stderr is the number of bytes that crossed the cable. The status is 77 where namespaces
# cannot be made.
set -euo pipefail

if [ -n "${PUPIL_HOST_PREFIX:-}" ]; then # the launcher calls this script in place of ssh
    while [[ $1 == -* ]]; do shift; done
    exec ip netns exec "$PUPIL_HOST_PREFIX${1##*.}" bash -c "${*:2}"
fi

launcher=$1
shift
export PUPIL_HOST_PREFIX=pupil-$$-
first=${PUPIL_HOST_PREFIX}1 second=${PUPIL_HOST_PREFIX}2
ip netns add "$first" || exit 77
trap 'ip netns delete "$first"; ip netns delete "$second"' EXIT
ip netns add "$second"
ip link add cable netns "$first" type veth peer name cable netns "$second" || exit 77
for host in 1 2; do
    ip -n "$PUPIL_HOST_PREFIX$host" address add "10.77.0.$host/24" dev cable
    ip -n "$PUPIL_HOST_PREFIX$host" link set cable up
    ip -n "$PUPIL_HOST_PREFIX$host" link set lo up
done

# The kernel can take a second to show a link as running, and until then MPI passes it over.
for host in 1 2; do
    for _ in {1..100}; do
        [ "$(ip netns exec "$PUPIL_HOST_PREFIX$host" cat /sys/class/net/cable/operstate)" = up ] && break
        sleep 0.1
    done
done

# The two have one host name, so MPI must be told not to take the short cut through shared memory.
MPIR_CVAR_NOLOCAL=1 UCX_TLS=tcp,self UCX_NET_DEVICES=cable FI_PROVIDER=tcp FI_TCP_IFACE=cable \
    ip netns exec "$first" "$launcher" -launcher ssh -launcher-exec "$(realpath "$0")" \
    -hosts 10.77.0.1,10.77.0.2 -localhost 10.77.0.1 -n 2 "$@"
ip netns exec "$second" cat /sys/class/net/cable/statistics/rx_bytes >&2
