"""What the window calls the catalog's columns, and what each term of art means.

Exported tables keep the fields' own labels, by which they are read back.
"""

from planner.catalog.entry import Entry

_Words = tuple[str, str]
"""A plain name, or nothing to keep the field's label; and a tip."""

_PEAK = "The maker's peak, without sparsity. A TFLOPS is a trillion operations a second."
_SCALE_UP = "The direct links between the GPUs of one server or rack, such as NVLink."
_PARAMETER = "A parameter is one of the numbers that a model has learned."
_TOKEN = "A token is a word, or part of one."
_GIGABIT = "A Gb is a billion bits, or an eighth of a GB."
_IOPS = "A kIOPS is a thousand operations a second."
_RACK_SCALE = "Only for systems that are sold as whole racks."
_EASY = "Large transfers in order: the best case."
_HARD = "Small, unaligned transfers in one shared file: the worst case."

_OF_ANY_KIND: dict[str, _Words] = {
    "price_low_usd": ("", "The low end of the price's range, which the risk study uses."),
    "price_high_usd": ("", "The high end of the price's range, which the risk study uses."),
    "brief_name": ("", "The name on charts and in the titles of designs."),
    "height_u": ("", "In rack units. One U is 44.45 mm."),
    "status": ("", "Whether it is on sale, only announced, or no longer sold (legacy)."),
    "read_gb_s": ("Read speed", ""),
    "write_gb_s": ("Write speed", ""),
    "round": ("Benchmark edition", "The edition of MLPerf Storage, a public benchmark, in which it was published."),
    "hosts": ("Servers in the test", "The client servers that read or wrote at once."),
}
_BY_KIND: dict[str, dict[str, _Words]] = {
    "accelerators": {
        "price_usd": ("Price of one card", "Most GPUs are sold only inside a server. Those prices are under Systems."),
        "memory_gb": ("", "As on the label. It decides how large a model one GPU holds."),
        "memory_bandwidth_gb_s": ("Memory speed", "Its bandwidth. It limits how fast a model writes answers."),
        "bf16_tflops": ("16-bit speed, BF16", f"BF16 is the usual number format for training. {_PEAK}"),
        "fp8_tflops": ("8-bit speed, FP8", f"FP8 is a shorter number format, often used to serve models. {_PEAK}"),
        "fp4_tflops": ("4-bit speed, FP4", f"FP4 is the shortest number format, on the newest GPUs. {_PEAK}"),
        "memory_type": ("", "HBM is stacked on the GPU's own package, and is faster than GDDR."),
        "visible_memory_gib": ("Memory that software can use", "As measured. A GiB is 1.07 GB."),
        "driver_memory_mib": ("", "The total in a tool such as nvidia-smi. The driver keeps a little of it."),
        "fp64_vector_tflops": ("64-bit speed, FP64", "The peak in double precision, which simulations use."),
        "fp64_matrix_tflops": ("64-bit matrix speed, FP64", "The peak in double precision, for matrix products alone."),
        "fp16_tflops": ("Older 16-bit speed, FP16", f"Given only for GPUs that lack BF16. {_PEAK}"),
        "measured_bf16_tflops": ("Measured 16-bit speed", "What large matrix products in BF16 really reach."),
        "matrix_share": ("Assumed share of peak speed", "Stands in where the 16-bit speed has not been measured."),
        "training_gain": (
            "Extra gain in training",
            "A factor on training speed, for a measured gain that arithmetic and memory speed do not explain.",
        ),
        "scale_up_link": ("Link between GPUs", f"The scale-up link. {_SCALE_UP}"),
        "scale_up_gb_s": ("Speed between GPUs", f"The scale-up rate of one GPU, one way. {_SCALE_UP}"),
        "host_link": ("Link to the CPU", "The host link, which carries data to and from the server's own memory."),
        "host_link_gb_s": ("Speed to the CPU", "The rate of the host link, one way."),
        "coherent_host": ("Shares the CPU's memory", "Whether GPU and CPU see one memory (coherent memory)."),
        "routing_us": (
            "Time to pick a layer's experts",
            "Some models send each token to a few of many parts, called experts. This is the time that it takes.",
        ),
        "collective_share": (
            "Efficiency of exchanges between GPUs",
            "The rate of collective operations, where NVIDIA's GPUs reach 1 on a link of the same speed.",
        ),
    },
    "systems": {
        "price_usd": ("", "Of the unit sold: one server, or one whole rack."),
        "accelerator": ("", "The GPU, or other AI chip, that it holds."),
        "gpus_per_node": ("GPUs in a node", "A node is one server, or one tray of a rack that is sold whole."),
        "nodes_per_unit": ("Nodes in the unit sold", "1 for a server, and the trays of a rack that is sold whole."),
        "max_kw": ("", "The most that the unit sold draws for long. Racks and the room are sized for it."),
        "typical_kw": ("", "What the unit sold draws at work."),
        "scale_up_domain": ("GPUs linked directly", f"The scale-up domain. {_SCALE_UP}"),
        "cpu_cores": ("CPU cores in a node", ""),
        "host_memory_gb": ("CPU memory in a node", "Host memory: that of the CPUs, as against that of the GPUs."),
        "host_bandwidth_gb_s": ("Speed of the CPU memory", "The bandwidth of a node's host memory."),
        "host_memory_type": ("Type of CPU memory", "An entry of “Memory and links”."),
        "memory_channels": ("Memory channels in a node", "Each joins a CPU to its memory modules (DIMMs)."),
        "local_nvme_tb": ("Flash in a node", "The NVMe drives that come with it."),
        "drive_bays": ("Drive bays in a node", "For data drives, filled or not."),
        "compute_ports": ("GPU network ports in a node", "They join the compute fabric: the network between GPUs."),
        "compute_port_gbit_s": ("Speed of a GPU network port", _GIGABIT),
        "storage_ports": ("Storage ports in a node", "They join the network that leads to shared storage."),
        "storage_port_gbit_s": ("Speed of a storage port", _GIGABIT),
        "peak_kw": ("Brief peak of power", "The electrical peak, which can exceed the design power for a moment."),
        "liquid_share": ("Share of heat to liquid", "The rest goes into the room's air."),
        "switch": ("Usual GPU network switch", "The switch of the compute fabric, unless you pick another."),
        "spines_per_leaf": (
            "Spine switches for each leaf",
            f"Nodes plug into leaf switches, and spine switches join those. {_RACK_SCALE}",
        ),
        "cores_per_rack": ("Core switches for each rack", f"Core switches join the spine switches. {_RACK_SCALE}"),
        "racks_per_pod": ("Racks in a building block", f"The maker's scalable unit for clusters. {_RACK_SCALE}"),
    },
    "models": {
        "shape.parameters": ("", f"The size of the model. {_PARAMETER}"),
        "shape.active_parameters": ("", "Those used for each token. A mixture of experts uses only some of them."),
        "shape.cache": (
            "",
            f"What the model remembers of a conversation, in 16 bits, before any window drops old tokens. {_TOKEN}",
        ),
        "shape.state": ("", "The recurrent state, which some models keep in place of a cache that grows."),
        "hidden": ("", "The hidden size: how many numbers stand for one token inside the model."),
        "depth": ("", "The steps through which each token passes."),
        "vocabulary": ("", f"The different tokens that it knows. {_TOKEN}"),
        "max_context": ("Longest conversation", f"The context length: history, prompt and answer together. {_TOKEN}"),
        "tied": ("", "Tied embeddings: one table of tokens serves both for reading and for writing."),
    },
    "memory": {
        "bandwidth_gb_s": ("Speed", "The bandwidth of one stack, channel or link."),
        "direction": ("Directions counted", "Whether the speed is one way, or reading and writing together."),
        "dimm": ("Sold as modules", "DIMMs, which can be picked for a node. Its figures are then for one channel."),
        "price_ratio": ("Price relative to DDR5", "For each GB, where ordinary server memory (a DDR5 RDIMM) is 1."),
        "rate_gt_s": ("Speed of one pin", "A GT/s is a billion transfers a second."),
        "width_bits": ("", "The bits that are moved at once."),
    },
    "drives": {
        "read_kiops": ("", f"Small reads from scattered places. {_IOPS}"),
        "endurance_dwpd": ("", "Drive writes per day (DWPD): how often it may be filled each day under warranty."),
        "interface": ("", "How it is joined to the server."),
        "media": ("Kind of flash or disk", "QLC flash is denser than TLC, and wears out sooner."),
    },
    "storage": {
        "tier": ("Kind of storage", ""),
        "block": ("Unit sold", "The building block. Every figure here is for one."),
        "usable_tb": ("Usable capacity", "What is left after protection against failed drives."),
        "raw_tb": ("Raw capacity", "That of all its drives, before protection."),
        "serves": ("", "The tiers of a plan for which it can be picked."),
    },
    "switches": {
        "fabric": ("Kind of network", "InfiniBand or Ethernet, and its generation."),
        "port_gbit_s": ("Speed of a port", _GIGABIT),
        "links_per_port": ("", "A fast port can serve several slower links."),
        "cages": ("Sockets", "Cages: each takes one transceiver, and may hold two ports."),
        "typical_w": ("", "Optics are the transceivers that plug into it."),
        "max_w": ("", "With a transceiver in every socket."),
        "transceiver": ("", "The plug that turns a port's signal into light for a fibre cable."),
    },
    "optics": {
        "rate_gbit_s": ("Speed", _GIGABIT),
        "reach_m": ("Longest cable", ""),
    },
    "prices": {"per": ("Price is for one", "")},
    "checkpoint_results": {
        "model": ("Size of the model", f"In parameters: B is a billion, and T a trillion. {_PARAMETER}"),
        "size_gb": ("Size of a save", "A checkpoint: the saved copy from which a training job resumes."),
        "write_s": ("Time to save", ""),
        "read_s": ("Time to restore", ""),
        "usable_tib": ("Usable capacity", "A TiB is 1.1 TB."),
    },
    "read_results": {
        "workload": ("", "The training job whose reading the test imitates."),
        "accelerator": ("GPU imitated", "The test has no real GPUs. It reads as fast as this one would."),
        "accelerators": ("GPUs kept busy", "How many of them the storage fed with data."),
        "read_gib_s": ("Read speed", "A GiB is 1.07 GB."),
    },
    "io500_results": {
        "score": ("", "IO500 is a public benchmark of storage. Its score blends speed and work on files."),
        "easy_write_gib_s": ("Write speed, easy test", _EASY),
        "easy_read_gib_s": ("Read speed, easy test", _EASY),
        "hard_write_gib_s": ("Write speed, hard test", _HARD),
        "hard_read_gib_s": ("Read speed, hard test", _HARD),
        "metadata_kiops": ("Work on files", f"Metadata: creating, finding and deleting files. {_IOPS}"),
        "hard_create_kiops": ("Files created, hard test", f"mdtest-hard: small files in one shared folder. {_IOPS}"),
        "hard_stat_kiops": ("Files looked up, hard test", f"mdtest-hard: small files in one shared folder. {_IOPS}"),
    },
    "frameworks": {
        "weight_bytes": ("Weights, for each parameter", f"The model itself. {_PARAMETER}"),
        "gradient_bytes": ("Gradients, for each parameter", "The corrections that a training step works out."),
        "optimizer_bytes": ("Optimizer, for each parameter", "The running averages with which weights are corrected."),
        "logit_bytes": ("Loss, for each output score", "A logit is the score of one possible next token."),
        "compiled_logit_bytes": ("Compiled loss, for each output score", "Compiled code keeps fewer copies of them."),
        "ffn_extra_tensors": (
            "Extra results kept in a layer",
            "The tensors that a feed-forward layer keeps when its steps are not fused into one.",
        ),
        "layer_buffer_bytes": ("Scratch gradients, for each parameter", "For one layer and the output table."),
        "replica_buffer_bytes": (
            "Second gradients, for each parameter",
            "Kept when every GPU holds the whole model, with no sharing out (ZeRO).",
        ),
        "pipeline_buffer_bytes": (
            "Pipeline's copy, for each parameter",
            "A pipeline gives each GPU some layers, of which it may keep an unsharded copy.",
        ),
        "step_bytes": ("Optimizer's scratch, for each parameter", "Held for a moment while weights are corrected."),
        "keeps_gradients": ("", "Gradients are the corrections that a training step works out."),
        "selective_drops_matrices": (
            "Recomputes matrix products too",
            "Selective recomputation saves memory by working some results out twice.",
        ),
        "balances_stages": ("Balances a pipeline's stages", "Whether layers are dealt to GPUs by their cost."),
        "model_parallel": ("Can split a model over GPUs", "By tensor, pipeline and context parallelism."),
        "highest_zero_stage": (
            "Most sharing out, as a ZeRO stage",
            "Stage 1 shares the optimizer out among the GPUs, 2 the gradients too, and 3 the weights too.",
        ),
        "low_with_full_recompute": (
            "Memory estimate can run low",
            "Measured runs with full recomputation took more memory than is estimated.",
        ),
    },
    "engines": {
        "fixed_overhead_gib": ("Memory that it takes on a GPU", "An engine is the software that serves a model."),
        "parallel_overhead_gib": ("More when a model is split", "With each layer split (tensor parallelism)."),
        "sampler_bytes": ("Memory for each known token", "The sampler, which picks the next token, scores them all."),
        "block_tokens": ("Tokens in a block of cache", f"The cache is handed out in whole blocks. {_TOKEN}"),
        "prefill_factor": ("Relative time to read a prompt", "The time of prefill, where TensorRT-LLM takes 1."),
        "prefill_launch_ms": ("Time to start a layer on a prompt", "The CPU's time to schedule a layer's prefill."),
    },
}  # fmt: skip


def column_words(kind: type[Entry], field: str, label: str) -> _Words:
    name, tip = _BY_KIND.get(kind.kind, {}).get(field) or _OF_ANY_KIND.get(field, ("", ""))
    return name or label, tip
