#!/usr/bin/env bash
# Runs everything that needs a GPU, within ten minutes and without a network: equal translations, the speed against
# transformers, and then the CUDA tests. A part that fails or overruns does not stop the others.
#
#   benchmarks/gpu.sh [--model NAME_OR_FOLDER]... [--device cuda:N]
#   benchmarks/gpu.sh --device cpu --small      tries this script itself
#   benchmarks/gpu.sh --fetch [PIP_OPTION]...   beforehand, for an offline machine that lacks docnmt's smaller packages
set -uo pipefail
cd "$(dirname "$0")/.."
python=${PYTHON:-python3}
wheels=build/gpu-wheels

if [[ ${1:-} == --fetch ]]; then
    rm -rf "$wheels"
    exec "$python" -m pip download --quiet --no-deps --only-binary :all: --constraint constraints.txt --dest "$wheels" \
        "${@:2}" annotated-types babel mdit-py-plugins pydantic pydantic-core sentencex text2num typing-inspection \
        unicode-rbnf webencodings
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export DOCNMT_MODEL_REGISTRY=off HF_HUB_OFFLINE=1 PYTHONUNBUFFERED=1
if [[ -d $wheels ]]; then
    timeout 30 "$python" -m pip install --quiet --no-index --no-deps --no-compile --target "$scratch" "$wheels"/*.whl
    export PYTHONPATH=$scratch${PYTHONPATH:+:$PYTHONPATH}
fi
if ! "$python" -c "import babel, pydantic, unicode_rbnf, webencodings"; then
    echo "Install docnmt, or run benchmarks/gpu.sh --fetch where there is a network and bring $wheels along." >&2
    exit 2
fi

outcomes=()
part() {  # a name, a limit in seconds, and Python's arguments
    local started=$SECONDS outcome=passed
    printf '\n## %s\n\n' "$1"
    timeout --kill-after 5 "$2" "$python" "${@:3}" || outcome="FAILED with status $?"
    outcomes+=("$1: ${outcome/status 124/a timeout}, after $((SECONDS - started)) s")
}

part "Equal translations" 170 -m benchmarks.gpu equality "$@"
part "Speed" 210 -m benchmarks.gpu speed "$@"
part "CUDA tests" 150 -m pytest -k cuda --tb=line -p no:cacheprovider --disable-warnings --continue-on-collection-errors \
    tests/nmt/decoding/test_static_search.py tests/export/test_exporter.py tests/train/test_training.py

printf '\n## Summary\n\n'
printf '%s\n' "${outcomes[@]}"
[[ ${outcomes[*]} != *FAILED* ]]
