"""Resource limits for running a submission."""

from dataclasses import dataclass

from .status import Status

MB = 2**20


@dataclass(frozen=True)
class Limits:
    """`timeout_seconds` is CPU time per cell, so that scores do not depend on machine load."""

    timeout_seconds: float = 30
    memory_mb: int = 2048
    output_mb: int = 5
    disk_mb: int = 100
    process_count: int = 32

    @property
    def notebook_timeout_seconds(self) -> float:
        return 10 * self.timeout_seconds

    def describe_fault(self, fault: str) -> str:
        """Return the predicate of a sentence whose subject is the cell that caused `fault`."""
        return {
            Status.TIMEOUT: f"timed out ({self.timeout_seconds:g} s). Is there an infinite loop?",
            Status.CRASHED: "crashed Python.",
            Status.MEMORY_LIMIT: f"ran out of memory ({self.memory_mb} MB).",
            Status.OUTPUT_LIMIT: f"printed more than {self.output_mb} MB.",
            Status.DISK_LIMIT: f"wrote more than {self.disk_mb} MB of files.",
            Status.PROCESS_LIMIT: f"started more than {self.process_count} processes.",
        }[Status(fault)]
