"""What the OpenAPI schema says about every call alike."""

from typing import Any

from drf_spectacular.authentication import TokenScheme

ERROR = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {
            "type": "object",
            "required": ["code", "message"],
            "properties": {
                "code": {"type": "string"},
                "message": {"type": "string"},
                "fields": {"description": "For `invalid`: the problems, by field."},
            },
        }
    },
}


class HashedTokenScheme(TokenScheme):
    target_class = "labeling.web.rest.HashedTokenAuthentication"


def describe_errors(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    result["components"].setdefault("schemas", {})["Error"] = ERROR
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for path, operations in result["paths"].items():
        for operation in operations.values():
            operation["responses"]["default"] = {"description": "An error.", "content": content}
            operation["tags"] = [path.removeprefix("/api/").removeprefix("studies/{slug}/").split("/")[0] or "studies"]
    return result
