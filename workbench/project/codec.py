"""Records as JSON, with their arrays beside it in NumPy's format. Nothing here can run code."""

import io
import json
import zipfile
from dataclasses import is_dataclass
from functools import cache
from typing import Any, TypeVar, cast

import numpy as np
from pydantic import BaseModel, ConfigDict, TypeAdapter

_Record = TypeVar("_Record")
_ARRAY = "$array"


def encode(record: object) -> tuple[str, bytes]:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", compresslevel=1) as archive:

        def plain(value: Any) -> Any:
            if isinstance(value, np.ndarray):
                number = len(archive.filelist)
                np.save(content := io.BytesIO(), value, allow_pickle=False)
                squeeze = zipfile.ZIP_STORED if value.dtype.kind == "f" else zipfile.ZIP_DEFLATED  # floats don't shrink
                archive.writestr(f"{number}.npy", content.getvalue(), squeeze)
                return {_ARRAY: number}
            if isinstance(value, np.generic):
                return value.item()
            if isinstance(value, BaseModel) or is_dataclass(value):
                return vars(value)
            raise TypeError(f"A record can't hold {type(value)}")

        text = json.dumps(record, default=plain, separators=(",", ":"))
    return text, packed.getvalue() if archive.filelist else b""


def decode(kind: type[_Record], text: str, packed: bytes = b"") -> _Record:
    arrays = np.load(io.BytesIO(packed), allow_pickle=False) if packed else {}

    def restore(value: dict[str, Any]) -> Any:
        return arrays[str(value[_ARRAY])] if isinstance(value.get(_ARRAY), int) else value

    return _adapter(cast(Any, kind)).validate_python([json.loads(text, object_hook=restore)])[0]


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(list[kind], config=ConfigDict(arbitrary_types_allowed=True))
