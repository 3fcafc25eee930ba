"""As much of S3 as Winnow uses, in memory, and as strict as S3's documentation."""

import hashlib
import re
import threading
import uuid
import xml.etree.ElementTree as ElementTree
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape

from botocore.auth import S3SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

BUCKET = "winnow"
KEY_ID, SECRET, REGION = "test-key", "test/secret+of-the-tests", "us-east-1"
LEAST_PART_BYTES = 5 << 20


class Refusal(Exception):
    def answer(self):
        status, code = self.args
        return status, {}, document("Error", Code=code, Message="as the test has it")


def elements(**fields):
    return "".join(f"<{name}>{escape(str(value))}</{name}>" for name, value in fields.items())


def document(root, items=(), **fields):
    inner = elements(**fields) + "".join(
        f"<{tag}>{elements(**each)}</{tag}>" for tag, each in items
    )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<{root}>{inner}</{root}>'.encode()


def etag_of(content):
    return f'"{hashlib.md5(content).hexdigest()}"'


class MemoryS3:
    def __init__(self):
        self.objects = {}
        self.uploads = {}  # From (key, id) to the parts by number.
        self.page_size = 1000
        self.session_token = None
        self._lock = threading.Lock()

    def answer(self, method, target, headers, body):
        """Returns the status, the headers and the body."""
        try:
            self._authenticate(method, target, headers, body)
            url = urlsplit(target)
            is_in_host = headers["Host"].startswith(BUCKET + ".")
            path = ("/" + BUCKET if is_in_host else "") + unquote(url.path)
            bucket, _, key = path[1:].partition("/")
            if bucket != BUCKET:
                raise Refusal(404, "NoSuchBucket")
            query = dict(parse_qsl(url.query, keep_blank_values=True))
            with self._lock:
                if not key:
                    return (
                        200,
                        {},
                        (self._list_uploads if "uploads" in query else self._list)(query),
                    )
                if "uploads" in query or "uploadId" in query:
                    return self._upload(method, key, query, body)
                return self._object(method, key, headers, body)
        except Refusal as refusal:
            return refusal.answer()

    def _authenticate(self, method, target, headers, body):
        """With Amazon's own signer, which shares no line with Winnow's."""
        form = r"AWS4-HMAC-SHA256 Credential=([^/]+)/\S+, SignedHeaders=(\S+), Signature=(\w+)"
        given = re.fullmatch(form, headers.get("Authorization", ""))
        if not given or given[1] != KEY_ID:
            raise Refusal(403, "InvalidAccessKeyId")
        names = given[2].split(";")
        needed = {"host"} | {name.lower() for name in headers if name.lower().startswith("x-amz-")}
        if headers["X-Amz-Security-Token"] != self.session_token or not needed <= set(names):
            raise Refusal(403, "AccessDenied")
        if headers["X-Amz-Content-SHA256"] != hashlib.sha256(body).hexdigest():
            raise Refusal(400, "XAmzContentSHA256Mismatch")

        url = urlsplit(target)
        request = AWSRequest(
            method,
            f"http://{headers['Host']}{url.path}",
            {name: headers[name] for name in names},
            params=parse_qsl(url.query, keep_blank_values=True),
        )
        request.context["timestamp"] = headers["X-Amz-Date"]
        signer = S3SigV4Auth(Credentials(KEY_ID, SECRET), "s3", REGION)
        text = signer.string_to_sign(request, signer.canonical_request(request))
        if signer.signature(text, request) != given[3]:
            raise Refusal(403, "SignatureDoesNotMatch")

    def _list(self, query):
        after = bytes.fromhex(query.get("continuation-token", "/")[1:]).decode()
        prefix = query.get("prefix", "")
        keys = sorted(key for key in self.objects if key.startswith(prefix) and key > after)
        page = keys[: self.page_size]
        more = {"NextContinuationToken": "/" + page[-1].encode().hex()} if page != keys else {}
        items = [("Contents", {"Key": key}) for key in page]
        return document("ListBucketResult", items, IsTruncated=str(bool(more)).lower(), **more)

    def _list_uploads(self, query):
        after = (query.get("key-marker", ""), query.get("upload-id-marker", "~"))
        prefix = query.get("prefix", "")
        found = sorted(each for each in self.uploads if each[0].startswith(prefix) and each > after)
        page = found[: self.page_size]
        more = dict(zip(["NextKeyMarker", "NextUploadIdMarker"], page[-1])) if page != found else {}
        items = [("Upload", {"Key": key, "UploadId": upload}) for key, upload in page]
        root = "ListMultipartUploadsResult"
        return document(root, items, IsTruncated=str(bool(more)).lower(), **more)

    def _object(self, method, key, headers, body):
        if method == "PUT":
            self.objects[key] = body
            return 200, {"ETag": etag_of(body)}, b""
        if method == "DELETE":
            self.objects.pop(key, None)
            return 204, {}, b""
        if key not in self.objects:
            raise Refusal(404, "NoSuchKey")
        content = self.objects[key]
        if "Range" not in headers:
            return 200, {}, content
        first, last = map(int, re.fullmatch(r"bytes=(\d+)-(\d+)", headers["Range"]).groups())
        if first >= len(content):
            raise Refusal(416, "InvalidRange")
        return 206, {}, content[first : last + 1]

    def _upload(self, method, key, query, body):
        if "uploads" in query:
            upload = f"{uuid.uuid4()}+/="
            self.uploads[key, upload] = {}
            return 200, {}, document("InitiateMultipartUploadResult", UploadId=upload)
        name = key, query["uploadId"]
        if name not in self.uploads:
            raise Refusal(404, "NoSuchUpload")
        parts = self.uploads[name]
        if method == "PUT":
            parts[int(query["partNumber"])] = body
            return 200, {"ETag": etag_of(body)}, b""
        if method == "POST":
            self.objects[key] = join_parts(parts, body)
        del self.uploads[name]
        done = document("CompleteMultipartUploadResult", ETag='"whole"')
        return (200, {}, done) if method == "POST" else (204, {}, b"")


def join_parts(parts, listing):
    listed = [
        (int(part.findtext("{*}PartNumber")), part.findtext("{*}ETag"))
        for part in ElementTree.fromstring(listing)
    ]
    if listed != [(number, etag_of(parts[number])) for number in sorted(parts)]:
        raise Refusal(400, "InvalidPart")
    if any(len(parts[number]) < LEAST_PART_BYTES for number, _ in listed[:-1]):
        raise Refusal(400, "EntityTooSmall")
    return b"".join(parts[number] for number, _ in listed)
