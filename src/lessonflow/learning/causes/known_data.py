"""Wrong assumptions about data, and mistakes with containers and clusters."""

from lessonflow.learning.causes.failure import Failure
from lessonflow.learning.causes.signs import Family, Sign

_INLINE_SCRIPT = ('file "<string>"', 'file "<stdin>"', "[eval]", "[stdin]")
_SHAPE_SUMMARY = "JSON: the data has another shape than was assumed"
_SHAPE_PREVENTION = (
    "Print a sample, or the type and keys, of JSON before you write a filter or script against it, and allow for "
    "missing and null fields."
)


def _is_inline_json_script(failure: Failure) -> bool:
    return failure.says(_INLINE_SCRIPT) and "json" in failure.command.lower()


DATA = Family(
    "data",
    Sign(
        "json-shape",
        ("cannot iterate over", "cannot index ", "expected an object but got", "expected an array but got"),
        _SHAPE_SUMMARY,
        _SHAPE_PREVENTION,
    ),
    Sign(
        "json-shape",
        ("keyerror", "object has no attribute", "indices must be", "unhashable type", "not subscriptable",
         "cannot read properties of", "is not iterable"),
        _SHAPE_SUMMARY,
        _SHAPE_PREVENTION,
        when=_is_inline_json_script,
    ),
    Sign(
        "jq-mixed-types",
        ("cannot be added",),
        "jq: values of different types were added",
        "In `jq`, convert numbers with `tostring`, or use string interpolation, before you join them to text.",
    ),
    Sign(
        "jq-syntax",
        ("jq: error: syntax error", "failed to parse jq expression", "jq: 1 compile error"),
        "jq: the filter does not compile",
        "Put a `jq` filter in single quotes, pass values with `--arg`, and keep long filters in a file.",
    ),
    Sign(
        "jq-input-not-json",
        ("jq: parse error", "parse error: invalid "),
        "jq: the input is not JSON",
        "Look at a command's output before you pipe it to `jq`, and keep its stderr out of the pipe.",
    ),
    Sign(
        "inline-script-syntax",
        ("syntaxerror",),
        "Script: inline code does not parse",
        "Put code with nested quotes in a quoted heredoc or a file, not in `-c` or `-e`, and keep backslashes out of "
        "f-string expressions.",
        when=lambda failure: failure.says(_INLINE_SCRIPT) and not failure.says(("valid json", "json.parse")),
    ),
    Sign(
        "sql-unknown-name",
        ("no such column", "no such table", "unknown column", "does not exist", "invalid column name", "binder error",
         "unknown_identifier", "unknown_table", "doesn't exist"),
        "SQL: no such table or column",
        "Read the schema before you write a query; do not guess table or column names.",
        pattern=r"(?i)no such (?:column|table)|(?:unknown|invalid|referenced) column|unknown_(?:identifier|table)"
        r"|(?:column|relation|table) \S{1,99} (?:of relation \S{1,99} )?does(?: not|n't) exist",
    ),
)  # fmt: skip

CONTAINERS = Family(
    "containers",
    Sign(
        "docker-not-running",
        ("cannot connect to the docker daemon", "failed to connect to the docker api", "docker daemon is not running",
         "could not find a valid docker environment", "cannot connect to podman"),
        "docker: the daemon is not running",
        "Check `docker info` before work that needs containers, and ask the user to start Docker if it fails.",
        "medium",
    ),
    Sign(
        "docker-socket-denied",
        ("permission denied while trying to connect to the docker",),
        "docker: no permission to use the daemon",
        severity="medium",
    ),
    Sign(
        "container-not-running",
        ("no such container", "no such service", "is not running"),
        "docker: no such running container or service",
        "Take container and service names from `docker ps` or `docker compose ps`, and start the service first.",
        when=lambda failure: failure.runs("docker", "docker-compose", "podman"),
    ),
    Sign(
        "container-name-taken",
        ("is already in use by container",),
        "docker: the container name is taken",
        "Run throwaway containers with `--rm`, and remove your old container before you reuse its name.",
    ),
    Sign(
        "image-not-found",
        ("pull access denied", "manifest unknown", "no matching manifest for"),
        "docker: the image cannot be pulled",
        "Check that an image's name, tag and platform exist (`docker manifest inspect`) before you use it.",
    ),
    Sign(
        "cluster-unreachable",
        ("the connection to the server", "kubernetes cluster unreachable", "must be logged in to the server"),
        "kubectl: the cluster cannot be reached",
        "Check the current context and its credentials before you run `kubectl` or `helm`.",
        "medium",
    ),
    Sign(
        "cluster-object-not-found",
        ("error from server (notfound)",),
        "kubectl: no such object",
        "List objects with `kubectl get`, in the right namespace, just before you name one; pod names change.",
    ),
)  # fmt: skip
