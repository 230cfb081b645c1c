"""The yardstick: how many training layouts llm-analysis evaluates in a second of CPU time.

Its libraries are old and large, so it has an environment of its own, in which this file runs as a script.
"""

import logging
import os
import subprocess
import sys
import time
from importlib.metadata import version
from itertools import product
from pathlib import Path
from statistics import median

VERSION = "0.2.2"
DEFAULT_FOLDER = Path(__file__).resolve().parents[2] / "build" / "llm-analysis"
# The job that both tools lay out: Llama 3.1 70B on H100s.
GPUS, SEQUENCE, BATCH = 1024, 8192, 2048


def rate_of(one_pass) -> float:
    """`one_pass` returns how many layouts it evaluated. Its first call only warms up."""
    one_pass()
    rates = []
    for _ in range(3):
        count, start = 0, time.process_time()
        while (spent := time.process_time() - start) < 1:
            count += one_pass()
        rates.append(count / spent)
    return median(rates)


def measure_rate(folder: Path = DEFAULT_FOLDER) -> float:
    """Makes the environment unless `folder` is one already, and installs llm-analysis there if need be."""
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    if subprocess.run([python, "-m", "pip", "show", "llm-analysis"], capture_output=True, check=False).returncode:
        subprocess.run([python, "-m", "pip", "install", "-q", f"llm-analysis=={VERSION}"], stdout=2, check=True)
    quiet = {"HF_HUB_OFFLINE": "1", "TRANSFORMERS_VERBOSITY": "error", "OMP_NUM_THREADS": "1"}
    # -P, since trace.py beside this file has the name of a standard module.
    return float(subprocess.check_output([python, "-P", __file__], env=os.environ | quiet, text=True).split()[-1])


def _rate_in_this_environment() -> float:
    if (found := version("llm-analysis")) != VERSION:
        sys.exit(f"The targets are set against llm-analysis {VERSION}, and this environment has {found}.")
    # Its logging would otherwise be most of what is timed.
    logging.disable()
    from llm_analysis import analysis, config

    gpu = config.get_gpu_config_by_name("h100-sxm-80gb")
    shape = {"num_layers": 80, "hidden_dim": 8192, "n_head": 64, "num_key_value_heads": 8, "vocab_size": 128_256}
    feed_forward = {"ffn_embed_dim": 28_672, "expansion_ratio": 28_672 / shape["hidden_dim"]}
    model = config.ModelConfig("llama-3.1-70b", max_seq_len=SEQUENCE, model_type="llama", **shape, **feed_forward)
    cases = [
        (
            config.ParallelismConfig(tp_size=tensor, pp_size=pipeline, dp_size=replicas),
            {"batch_size_per_gpu": micro_batch, "ds_zero": zero_stage, "activation_recomputation": recompute},
        )
        for tensor, pipeline, micro_batch in product((1, 2, 4, 8), (1, 2, 4, 8, 16), (1, 2, 4, 8))
        if BATCH % ((replicas := GPUS // tensor // pipeline) * micro_batch) == 0
        for zero_stage, recompute in product(analysis.DSZeRO, analysis.ActivationRecomputation)
    ]

    def one_pass() -> int:
        for split, habits in cases:
            job = analysis.LLMAnalysis(model, gpu, parallelism_config=split)
            job.training(global_batch_size=BATCH, seq_len=SEQUENCE, **habits)
        return len(cases)

    return rate_of(one_pass)


if __name__ == "__main__":
    print(_rate_in_this_environment())
