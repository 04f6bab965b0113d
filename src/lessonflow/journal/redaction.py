"""Takes secrets out of text before it is stored. Hook-safe.

A shape is a *lead* (a name, a flag, a provider's prefix) and the *value* that follows it. Time is linear because a
pattern either fails within a bounded distance, or succeeds and is never tried on that text again. No value crosses
the end of a JSON string or splits an escape, so JSON text stays valid.
"""

from lessonflow.lean.patterns import Pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MASK = "[REDACTED]"
_MAX_PASSES = 4
_COMMAND = Pattern(r"(?:[^\n;&|\\]++|&(?!&)|[;|](?! )|\\\\\\n|\\\r?\n|\\(?!n))*+")


class _Shape:
    """A secret whose `lead` starts at one of the `cues`, which are plain text; both are sought in lower case.

    The first of the `values` to follow it decides: its last group is the secret, or with no group all from the cue on.
    """

    def __init__(self, cues: str, lead: str, *values: str) -> None:
        self.cues, self._lead, self._values = cues.split("|"), Pattern(lead), [Pattern(value) for value in values]

    def masks(self, text: str, lowered: str, cue: str) -> "Iterator[tuple[int, int, str]]":
        read_to = 0
        for start, end in self._leads(text, lowered, cue):
            for pattern in self._values:
                if start >= read_to and (value := pattern.match(text, end)):
                    read_to, quote = value.end(), value.groupdict().get("quote", "")
                    secret = value.span(value.lastindex) if value.lastindex else (start, read_to)
                    yield *secret, quote + MASK + quote

    def _leads(self, text: str, lowered: str, cue: str) -> "Iterator[tuple[int, int]]":
        start = -1
        while (start := lowered.find(cue, start + 1)) >= 0:
            if lead := self._lead.match(lowered, start):
                yield start, max(lead.end(), start + len(cue))


class _Anywhere(_Shape):
    """A secret whose lead may be anywhere in a text that holds a cue."""

    def _leads(self, text: str, lowered: str, cue: str) -> "Iterator[tuple[int, int]]":
        return (lead.span() for lead in self._lead.finditer(lowered))


class _Option(_Shape):
    """An option, in its exact case, that holds a secret only for the programs in the cues: `-p` does not for mkdir."""

    def _leads(self, text: str, lowered: str, cue: str) -> "Iterator[tuple[int, int]]":
        end = 0
        while (start := lowered.find(cue, end)) >= 0 and (command := _COMMAND.match(lowered, start)):
            end = command.end()
            yield from (lead.span() for lead in self._lead.finditer(text, start, end))


# Punctuation. In JSON text a quote may follow backslashes, and a line break is an escape.
# A word also starts after such an escape, a percent-escape or a terminal's colour code.
_WORD_START = r"(?:(?<![a-z0-9])(?<!\\(?=[bfnrtu]))|(?<=\\[nrt])|(?<=%[23][0-9a-f])|(?<=[\[;]\dm)|(?<=[\[;]\d\dm))"
_END = r"(?=[\s\"'`\\,;&|)\]}\x1b]|[.:?!](?!\S)|\Z)"
_LINE_END = r"(?= {1,40}+#|[\r\n\"]|\\{1,8}+[rn]|\Z)"
_BREAK = r"(?:\s|\\{1,8}+[nr]){1,40}+"
_QUOTE = r"(?:\\{0,7}+[\"'])"
_STRING_ENDS = r"\s*+(?:[,:}\]]|\Z)"
_OPENING = rf"(?:{_QUOTE}(?!{_STRING_ENDS})|`)?+"
_SIGN = r"[ \t]{0,40}+(?::=|=>|=(?![=~])|:(?!:))[ \t]{0,40}+"
_IS = rf"(?:{_QUOTE}\]?{_SIGN}(?![\d.e+-]{{1,99}}+{_END})|{_SIGN})"
_GAP = rf"(?:[ \t]{{1,9}}+|{_QUOTE}, ?(?={_QUOTE}))(?![-<>])"

# What stands where a secret could, and is none: references, placeholders, paths, code, types and plain words.
_NO_SECRET = (
    r"(?!\[REDACTED\]|\\{0,2}\$[{(]|\{\{|<[A-Za-z][\w -]{0,40}>|(?:\.{1,2}|~)/|[A-Z]:[\\/]|/[A-Za-z][a-z._-]{0,30}/"
    r"|https?://|(?:self|this|os|process|import|env|config|settings|args|options|req|request|secrets|var)\.[A-Za-z_]"
    r"|[A-Za-z_.]{1,60}+(?:\((?!\d)|\[(?:[\"'\\A-Za-z\]]|\d\])|<[A-Za-z])"
    r"|[a-z_.]{0,40}(?:password|secret|token|key|auth)[,)]|\\{0,2}\$(?:env:|[A-Z_][A-Z0-9_]{0,60}+/)"
    r"|(?:\\{0,2}\$(?:[A-Z_][A-Z0-9_]{0,60}+|[A-Za-z_]{1,60}+|\d)|%\w{1,60}+%|%s|\{[\w.]{0,60}+\}|/[\w.-]{0,12}+"
    r"|\d{1,3}|[^\w\s\"'\\]{1,40}|(?i:x{3,40}|true|false|null|nil|none|undefined|yes|no|await|new|str|string|int|number"
    rf"|bool|boolean|bytes|any|unknown|required|optional|missing|unset|read|write|include|omit|redacted)){_END})"
)
_NO_PLAIN_WORD = (
    r"(?!(?:[A-Z][a-z]{1,12}){0,4}(?:Token|Key|Secret|Str|String|Type)\b|(?i:an?|the|is|not|must|should|can|cannot|does"
    r"|too|at|in|for|your?|this|that|and|or|to|with|same|set|here|there|(?:in)?(?:valid|correct)|wrong|empty|blank|weak"
    r"|strong|short|long|secure|hidden|expired|revoked|denied|failed|malformed|text|flag|option|argument|value)\b)"
)
_NO_ADJECTIVE = r"(?![a-z]{1,20}(?:ed|ing|ly|ble|ive|ent|ory|ion|less|ful|ten)\b)"
_NOT_A_WORD = r"(?=[^\s\"'`\\\x1b]{0,40}?(?:[A-Za-z][!@#$%^&*+]\w|[A-Za-z][_-]?\d|\d[A-Za-z]|\d{4})|[A-Za-z]{20})"
_RANDOM = (
    r"(?![0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-)"
    r"(?=[\w+/-]{0,40}?(?=[A-Za-z0-9]{14})(?:[A-Za-z]{1,30}+\d|\d{1,30}+[A-Za-z]))"
)

# Values.
_TOKEN = r"[\w-]++(?:\.[\w-]++)*+=*+"
_BARE = (
    rf"{_NO_SECRET}(?![\[{{(,;|])((?:[^\s\"'`\\,;&|)\]}}\x1b]++|\\\\(?![\\\"nrt])|\\(?!u001b)[^\s\"'\\nrt]"
    r"|[,;&|)\]}](?=[\w!@#%^*+])(?![\w.-]{1,40}+=))+)"
)
_IN_QUOTES = (
    rf"(?:(?P<e>\\{{0,7}}+)\"(?! ){_NO_SECRET}((?:[^\"\\\n]++|(?P=e)(?P=e)\\[\"\\]|\\++[^\"\n])+)"
    rf"|'(?! ){_NO_SECRET}((?:[^'\"\\\n]++|\\[^'\n]|\"(?!{_STRING_ENDS}))+))"
)
_QUOTED = rf"(?!{_QUOTE}{_STRING_ENDS}){_IN_QUOTES}"
_ARGUMENT = (_QUOTED, _BARE)

# Names, from the cue on.
_KEY_KINDS = "api app access account admin auth client encryption license master private secret signing subscription"
_KEY = "key(?:" + "|".join([f"(?<={kind}key)|(?<={kind}[_.-]key)" for kind in _KEY_KINDS.split()]) + ")"
_NAME = (
    r"(?:pass(?:word|wd|phrase|code)|pass(?:(?<=[_.-]pass)|(?<=dbpass))|pw(?<=[_.-]pw)|pwd(?!=/)|secret|credentials?"
    rf"|token(?<!unexpected token)(?<!unrecognized token)|_auth|_pat|{_KEY}|(?<![a-z])pass(?==|{_QUOTE}:))"
    r"(?:[_.-]?(?:\d{1,2}|value|base64|base|b64|data|hash|prod|dev|test|confirmation))?"
)
# These count only before a value that looks random.
_VAGUE_NAME = (
    r"(?:(?:secret|token|password|(?:(?<=api_)|(?<=api))key)[\w-]{0,24}+(?<!id)(?<!sha)(?<!file)(?<!path)(?<!name)"
    r"|(?<!cache)(?<!cache.)(?<!public)(?<!public.)(?<!idempotency.)key|auth|sess(?:ion)?id)"
)

_SHAPES = (
    # Private keys: a whole block, one that is cut short, and lines that lost their start or became string literals.
    _Shape(
        "-----begin ",
        r"-----begin [a-z0-9 ]{0,20}private key(?: block)?-----",
        r"(?:[^\"-]++|-(?!----))*+-----END [A-Z0-9 ]{0,40}+-----",
        rf"(?:{_BREAK}(?:[A-Za-z0-9+/=]{{16,}}+|[A-Za-z0-9+/=]++(?=\"|\Z)))+",
    ),
    _Anywhere(
        "private key--|private-lines:",
        r"(?:(?<![a-z0-9+/\\])|(?<=\\n))[a-z0-9+/]{40}",
        rf"[A-Za-z0-9+/=]*+(?:{_BREAK}[A-Za-z0-9+/=]{{1,39}}+(?={_BREAK}-----END))?",
    ),
    # Providers' tokens: prefixes that say enough, then prefixes that also start ordinary names.
    _Shape(
        "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|glrt-|gldt-|glptt-|sk-ant-|sk-proj-|xapp-|whsec_|ya29.|gocspx-"
        "|hvs.|hvb.|dckr_pat_|age-secret-key-|pypi-age",
        _WORD_START,
        rf"(?=[\w.-]{{10}})(?![a-z]{{1,12}}_[a-z_]{{1,30}}+{_END}){_TOKEN}",
    ),
    _Shape("xox|sk_|rk_", rf"{_WORD_START}(?:xox[a-z][.-]|[sr]k_(?:live|test)_)", rf"(?=[\w.-]{{8}}){_TOKEN}"),
    _Shape(
        "sk-|sk_|hf_|npm_|sg.|gsk_|xai-|pplx-|r8_|dop_v1_|shpat_|sbp_|lin_api_|ntn_|glsa_|sntry|dapi|atatt|pmak-|dp.st."
        "|tskey-|nfp_|figd_|lsv2_|pypi-|rubygems_|sq0|1//0",
        _WORD_START,
        rf"(?=[\w.-]{{0,40}}?[A-Za-z0-9]{{16}})(?![a-z_.-]{{1,24}}+{_END}){_TOKEN}",
    ),
    _Shape("akia|asia", _WORD_START, r"[A-Z0-9]{16}\b"),
    _Shape("aiza", _WORD_START, r"[\w-]{30,}+"),
    _Shape("eyj", _WORD_START, rf"(?=[\w-]{{8,40}}+\.[\w-]{{2}}|[\w-]{{40}}){_TOKEN}"),
    _Shape(":aa", r"(?<=\d{6}):", r"([\w-]{28,}+)"),  # Telegram, where the bot's number is public.
    # URLs.
    _Shape("/bot|tgram://", r"(?:/bot|tgram://)\d{5,12}+(?::|%3a)", r"([\w-]{20,}+)"),
    _Shape(
        "hooks.|/webhook|slack://|discord://",
        r"hooks\.(?:slack|zapier)\.com/[a-z]{1,12}+/|(?<=/api)/webhooks/(?=\d{9})|/webhookb2/|[a-z]{5,7}+://",
        r"([\w/@-]{16,}+)",
    ),
    _Shape(
        "://",
        r"://(?=[^\s@]{1,400}+@(?!sha256:))",
        rf"[^\s/:\"'\\\[]{{0,100}}+:{_NO_SECRET}([^\s/\"\\]{{1,400}})@",
        rf"[\w.%+-]{{0,100}}+:{_NO_SECRET}(?!\d{{0,5}}[/?#])([^\s@\"\\]{{1,100}}+)@",
    ),
    _Shape("://", r"://(?=[^\s/@]{16,400}+@)", rf"{_RANDOM}([\w%.~-]{{16,400}}+)[:@]"),
    _Anywhere("@tcp(", r"(?<=\w):", r"([^\s:\"\\]{1,100})@tcp\("),
    _Shape(
        "sig=|signature=|code=|key=|auth=",
        r"(?:(?<=[?&;])|(?<=amz-)|(?<=goog-)|(?<=u0026))",
        r"(?![A-Za-z_.-]{1,15}+(?![\w%]))([\w%+/.~-]{10,}+=*+)",
    ),
    # Headers.
    _Shape(
        "authorization",
        rf"authorization{_IS}{_OPENING}",
        rf"(?i:bearer|basic|token|bot|apikey|key|ntlm) (?![a-z]{{1,9}} [a-z]){_NO_SECRET}([\w+/][\w+/.~:=|-]{{2,}}+)",
        rf"(?:[A-Za-z]{{2,20}}+ )?{_NOT_A_WORD}{_NO_SECRET}([\w+/][\w+/.~:=|-]{{7,}}+)",
    ),
    _Shape("bearer ", _WORD_START, rf"{_NOT_A_WORD}{_NO_SECRET}([\w+/][\w+/.~=|-]{{7,}}+)"),
    _Shape("cookie", rf"cookie(?:{_IS}| ){_OPENING}", r"(?=[\w.-]{1,80}+=[^\s$])([^\n\r\"'\\]++)"),
    # Commands.
    _Anywhere("--", rf"--(?!no-)(?:[a-z][a-z_-]{{0,40}}?)??{_NAME}{_GAP}", _QUOTED, _NO_PLAIN_WORD + _BARE),
    _Option(
        "curl",
        rf"[ \"'](?:-[a-zA-Z]{{0,4}}[uU]{_GAP}?|--(?:proxy-)?user(?:=|{_GAP})){_OPENING}",
        rf"[^\s:\"'\\]{{0,99}}+:(?!//){_BARE}",
        rf"([\w-]{{12,200}}+):{_END}",
    ),
    _Option("curl", rf" -b {_OPENING}", rf"[\w.-]{{1,80}}+={_BARE}"),
    _Option("mysql|mariadb", r"[ \"']-p", *_ARGUMENT),
    _Shape("sshpass", rf"sshpass(?: -v)? -p{_GAP}?", *_ARGUMENT),
    _Option(" login |mongo", rf"[ \"']-p(?:=|{_GAP})(?!\d{{1,5}}:\d|27017)", *_ARGUMENT),
    _Option("redis-cli", rf"[ \"']-a{_GAP}", *_ARGUMENT),
    _Option("sqlcmd|zip ", rf" -P{_GAP}", *_ARGUMENT),
    _Option("openssl|keytool", r" pass:| -(?:store|key)pass ", *_ARGUMENT),
    _Option(" secret set ", rf" (?:-b|--body)(?:=|{_GAP})", *_ARGUMENT),
    _Option("config set |configure set ", rf"(?i:token|password|_auth|secret(?:_access_key)?){_GAP}", *_ARGUMENT),
    _Anywhere("-stdin|--with-token", r"(?:echo|printf)(?: -n| ['\"]?%s['\"]?)? (?=[^|\n]{1,300}+\|)", *_ARGUMENT),
    _Shape("identified ", r"identified (?:with \w{1,40}+ )?by ", _QUOTED),
    # Named values: JSON fields, assignments, XML elements, and lines of YAML, INI or TOML.
    _Shape(
        "pass|pw|secret|token|credential|_auth|_pat|key",
        rf"{_NAME}(?=[\\\"'>]|[ \t]{{0,40}}+[:=])",
        r"(?P<quote>(?:\\|\\{3})?\") ?: ?(\d{4,99}+)(?=[\s,}]|\Z)",  # A number becomes a string.
        rf"\"\s{{0,9}}+:\s{{0,40}}+{_IN_QUOTES}",
        rf"=(?![=>]){_BARE}",
        rf"(?:: ?(?:str|string))?{_IS}{_QUOTED}",
        rf"{_IS}{_NOT_A_WORD}{_BARE}",
        rf"{_SIGN}(?<= ){_NO_SECRET}{_NO_PLAIN_WORD}([\w!@#$%^&*.+/=-]{{4,200}}+){_LINE_END}",
        rf">{_NO_SECRET}([^\s<\"\\]{{1,400}}+)</",
    ),
    _Anywhere(
        "password: |passphrase: ",
        r"(?:\A|\n|\\n)[ \t-]{0,40}+[\w.]{0,40}pass(?:word|phrase): ",
        rf"{_NO_SECRET}{_NO_PLAIN_WORD}([\w-]{{2,40}}+(?: [\w-]{{2,40}}+){{1,24}}+){_LINE_END}",
    ),
    _Shape(
        "secret|token|password|key|auth|sess",
        rf"{_VAGUE_NAME}{_IS}{_OPENING}",
        rf"{_RANDOM}{_NO_SECRET}([\w+/-]{{16,}}+=*+)",
    ),
    # Prose.
    _Shape(
        "password|passphrase",
        r"[a-z]{8,10}+(?: for [^\s\"]{1,40}+)?(?:(?: is| was| to):?|:)? ",
        rf"(?=\\{{0,7}}[\"'][^\s\"']{{4,99}}+[\"']){_QUOTED}",
        rf"`?{_NOT_A_WORD}(?=[^\s\"]{{6}}){_BARE}",
        rf"(?:(?<=is )|(?<=: )){_NO_SECRET}{_NO_PLAIN_WORD}{_NO_ADJECTIVE}([A-Za-z_-]{{6,80}}+)(?=[,.\n\"]|\\n|\Z)",
    ),
    _Shape(
        "secret|token|key",
        r"(?:secret|token|(?<=api[ _])key|(?<=access[ _])key|(?<=secret[ _])key)(?:(?: is| was| to):?|:)? ",
        rf"{_OPENING}(?:{_RANDOM}|(?:(?<=is )|(?<=is [\"'`])|(?<=key: ))(?=[\w-]{{8}}){_NOT_A_WORD}){_BARE}",
    ),
)
_SECRET_NAME = Pattern(rf"(?:{_NAME}|authorization|cookie|^pass|^auth)\Z")


def redact(text: str) -> str:
    """`text` with each secret replaced by `MASK`, and all that surrounds it kept."""
    # A mask can uncover a lead that the secret's own punctuation hid, so a text that changed is read again.
    for _ in range(_MAX_PASSES):
        masked = _apply(_masks(text), text)
        if masked == text:
            break
        text = masked
    return text


def is_secret_name(name: str) -> bool:
    """Whether a field of this name holds a secret, whatever its value looks like."""
    return name not in ("PWD", "OLDPWD") and _SECRET_NAME.search(name[-80:].lower()) is not None


def _masks(text: str) -> list[tuple[int, int, str]]:
    # The dotted capital I is the one letter that grows when lowered, which would shift every position.
    lowered = text.replace("İ", "I").lower()
    cued = [(shape, cue) for shape in _SHAPES for cue in shape.cues if cue in lowered]
    return [mask for shape, cue in cued for mask in shape.masks(text, lowered, cue)]


def _apply(masks: list[tuple[int, int, str]], text: str) -> str:
    """Masks that overlap become one."""
    pieces, position = [], 0
    for start, end, mask in sorted(masks):
        if start >= position:
            pieces += [text[position:start], mask]
        position = max(position, end)
    return "".join([*pieces, text[position:]])
