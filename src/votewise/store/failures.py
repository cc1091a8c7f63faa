"""A database's errors, as a cause and a remedy."""

from votewise.core.errors import StorageError
from votewise.store.address import Address

_LOCKED = "Another program has kept the campaign locked. Nothing was changed; close it and retry."
_FULL = "The disk is full. Nothing was changed; free some space and retry."
_READ_ONLY = "You may not change this campaign. Get permission to write to it, and to its folder."
_DAMAGED = "The campaign is damaged. Go back to a copy, and tell it the newer vote files again."
NOT_A_CAMPAIGN = "This is not a votewise campaign, and was left as it is. Check the name."

# SQLite's primary result codes, and PostgreSQL's SQLSTATE codes.
_REMEDIES = {
    "SQLITE_BUSY": _LOCKED,
    "SQLITE_FULL": _FULL,
    "SQLITE_IOERR": "The disk failed or is full. Check its free space, and retry.",
    "SQLITE_READONLY": _READ_ONLY,
    "SQLITE_CANTOPEN": "The file cannot be opened. Check its path, permissions and free space.",
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_NOTADB": NOT_A_CAMPAIGN,
    "55P03": _LOCKED,
    "53100": _FULL,
    "25006": "The server is read-only. Connect to one that takes changes.",
    "42501": "This user may not use the campaign's tables. Ask for the rights to them.",
    "3F000": "The schema in the search path does not exist. Create it first.",
}


def explained(error: BaseException | None, address: Address) -> StorageError:
    name = getattr(error, "sqlite_errorname", "")
    code = "_".join(name.split("_")[:2]) or getattr(error, "sqlstate", None)
    if code in _REMEDIES:
        return StorageError(f"{address}: {_REMEDIES[code]}")
    detail = str(error).strip().partition("\n")[0]
    if code is None and not address.path:
        return StorageError(
            f"{address}: The database cannot be reached ({detail}). Check the URL, and that the "
            "server is running and has this database."
        )
    return StorageError(f"{address}: The database reported: {detail}")


def damaged(address: Address) -> StorageError:
    return StorageError(f"{address}: {_DAMAGED}")
