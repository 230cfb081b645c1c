"""Files, inodes and metadata operations: what datasets ask for, against what the file system offers."""

from planner.catalog.storage import Io500Result
from planner.sheet import (
    Expr,
    Fact,
    Line,
    Scope,
    Section,
    Severity,
    any_of,
    ceil,
    estimate,
    is_known,
    published,
    when,
)
from planner.sheet import units as u

_HEADING = "Files and metadata"
_FILES = u.count_of("files")


def dataset_files(s: Section, users: Line, datasets: Line, read: Expr) -> Line:
    """Returns the rate of metadata operations."""
    s = s.under(_HEADING)
    sample = s.input(
        "sample_size", "Size of a dataset sample", u.KB, 114.66,
        "One image or record of a training dataset.",
        positive=True, source=published("MLPerf Storage, ResNet-50", "2024"),
    )
    shard = s.input(
        "shard_size", "Size of a dataset shard", u.MB, 1000,
        "A shard is many samples packed into one file.", positive=True,
    )
    sharded = s.switch(
        "sharded", "Datasets are packed into shards", True,
        "One file for each sample turns a bandwidth problem into a metadata problem.",
    )
    operations = s.input(
        "file_operations", "Metadata operations for a file", u.RATIO, 3,
        "The requests that reading one file takes: open, stat and close.",
    )
    quota = s.input("inode_quota", "File (inode) quota of a user", _FILES, 1e6, "The files that one user may keep.")
    file = s.line(
        "file_size", "Size of a dataset file", u.MB, when(sharded.yes, shard, sample), "A shard, or a sample."
    )
    files = s.line(
        "dataset_files", "Dataset files", _FILES, ceil(datasets / file),
        "The number of files that the active datasets make.",
    )
    rate = s.line(
        "metadata_rate", "Metadata operations needed", u.PER_SECOND, read / file * operations,
        "While datasets are read at the planning rate.",
    )
    s.line(
        "unsharded_metadata_rate", "Metadata operations with a file for each sample", u.PER_SECOND,
        read / sample * operations,
        "The load that packing samples into shards avoids.",
    )
    s.line(
        "sharding_gain", "Files that a shard replaces", u.RATIO, shard / sample,
        "Sharding divides both files and operations by this.",
    )
    inodes = s.line(
        "inodes", "Files to allow for (inodes)", _FILES, users * quota,
        "The files that the file system holds if every user fills the quota.",
    )
    s.check(
        "files_within_quotas", "The dataset files fit the inode quotas", files <= inodes,
        "The datasets make {0}, and all quotas together allow {1}.",
        files, inodes, severity=Severity.WARNING, fix=sharded, advice="Pack the samples into shards.",
    )
    return rate


def metadata_offered(s: Section, result: Io500Result | None) -> Line:
    return s.under(_HEADING).fact(
        "metadata_offered", "Metadata operations offered", u.PER_SECOND,
        result.fact("hard_stat_kiops") if result else Fact(None, estimate()),
        "By the whole file system: the mdtest-hard stat rate of the IO500 result picked, or from your quote.",
    )


def check_metadata(s: Section, busiest: Expr, offered: Line) -> None:
    """Blocks add bandwidth and not metadata servers, so this fails a check and buys nothing."""
    s = s.under(_HEADING)
    peak = s.line(
        "peak_metadata_rate", "Metadata operations, at the peak", u.PER_SECOND, busiest,
        "In the year with the most reads.",
    )
    easy = s.input(
        "easy_metadata_rate", "Metadata rate that needs no proof", u.PER_SECOND, 14_000,
        "Above this, the file system's own rate must be entered.",
        source=estimate("The slowest mdtest-hard create rate among the catalog's IO500 results"), scope=Scope.DESIGN,
    )
    s.checked_while(is_known(offered)).check(
        "enough_metadata", "Storage has the metadata rate needed", peak <= offered,
        "Datasets need {0} metadata operations, and the file system offers {1}.",
        peak, offered, fix=offered, advice="Pack the samples into shards, or cache them on the nodes.",
    )
    s.check(
        "metadata_known", "A high metadata rate is tested", any_of(is_known(offered), peak <= easy),
        "Datasets need {0} metadata operations, and the file system's rate is unknown.",
        peak, severity=Severity.WARNING, fix=offered,
        advice="Enter it, pick an IO500 result, or pack the samples into shards.",
    )
