#!/usr/bin/env bash
#SBATCH --job-name=throng
#SBATCH --ntasks=2
#SBATCH --requeue
#
# One rank for each task. The other services share the first node with rank 0.
#
#   sbatch --nodes=4 --ntasks=4 --cpus-per-task=16 deploy/slurm/throng.sbatch RUN_DIRECTORY ARGS...
#
# ARGS are those of `throng run`. $THRONG names the program if it is not on the PATH. A job that is
# requeued, or submitted again with the same directory, goes on where the last one had got to.
set -uo pipefail
throng=${THRONG:-throng}
out=${1:?usage: sbatch throng.sbatch RUN_DIRECTORY [ARGS of throng run]}
shift
sockets=$(mktemp -d)
trap 'rm -r "$sockets"' EXIT
endpoint=ipc://$sockets/controller

for attempt in 1 2 3 4 5; do
  "$throng" serve controller --speed max "$@" --listen "$endpoint" --out "$out" --or-resume &
  controller=$!
  "$throng" serve city --connect "$endpoint" &
  "$throng" serve rbbs --connect "$endpoint" &
  srun --mpi="${THRONG_MPI:-pmix}" --kill-on-bad-exit "$throng" serve world --connect "$endpoint" &

  # The first to end tells how it went. The others end by themselves only if it went well.
  wait -n
  status=$?
  if [ "$status" = 0 ]; then
    wait "$controller"
    status=$?
  fi
  [ "$status" = 0 ] || jobs -p | xargs --no-run-if-empty kill -KILL 2>/dev/null
  wait
  case "$status" in
    0 | 2) exit "$status" ;;
    *) echo "Attempt $attempt has failed." >&2 ;;
  esac
done
exit 1
