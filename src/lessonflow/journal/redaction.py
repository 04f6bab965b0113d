"""Takes secrets out of text before it is stored. Hook-safe.

A shape is a *lead* (a name, a flag, a provider's prefix) and the *value* that follows it. Time is linear because a
value either fails within a bounded distance, or succeeds and is never read again. No value crosses the end of a JSON
string or splits an escape, so JSON text stays valid.
"""

from lessonflow.lean.patterns import Pattern

MASK = "[REDACTED]"
_MAX_PASSES = 4


class _Shape:
    """`lead` is sought in the lower-cased text, if that holds one of the `cues`; `value` must follow in the original.

    The secret is the value's last group. Where the value has no group, it is the lead and the value together.
    """

    def __init__(self, cues: str, lead: str, value: str) -> None:
        self.cues, self.lead, self.value = cues.split("|"), Pattern(lead), Pattern(value)

    def spans(self, text: str, lowered: str) -> list[tuple[int, int]]:
        spans, position = [], 0
        while lead := self.lead.search(lowered, position):
            position = lead.end()
            if value := self.value.match(text, position):
                position = value.end()
                spans.append(value.span(value.lastindex) if value.lastindex else (lead.start(), position))
        return spans


def _word(word: str) -> str:
    """`word` at the start of a word. Looking behind afterwards lets the engine skip ahead by the first letter."""
    return rf"{word}(?:(?<![a-z0-9]{word})|(?<=\\[nrt]{word})|(?<=%[23][0-9a-f]{word}))"


def _prefixed(prefixes: str, rest: str) -> _Shape:
    return _Shape(prefixes, _word_among(prefixes), rest)


def _word_among(words: str) -> str:
    return "(?:" + "|".join([_word(word.replace(".", r"\.")) for word in words.split("|")]) + ")"


def _option_of(programs: str, option: str, value: str) -> _Shape:
    """An option that holds a secret only for these programs, as `-p` does not for mkdir."""
    return _Shape(programs, _word_among(programs), rf"(?:\\\n|[^\n|;&\"]|\"(?![,:}}\]])){{0,300}}?[ \t]{option}{value}")


# Values.
_END = r"(?=[\s\"'`\\,;&|)\]}]|\.(?!\w)|\Z)"
_STRING_ENDS = r"\s{0,99}+(?:[,:}\]]|\Z)"
_NO_SECRET = (
    r"(?!\[REDACTED\]|\$[{(]|\{\{|<[A-Za-z][\w -]{0,40}>|(?:\.{1,2}|~)/|[A-Z]:[\\/]|/[A-Za-z][a-z._-]{0,30}/|https?://"
    r"|(?:self|this|os|process|import|env|config|settings|args|opts|options|req|request|ctx|secrets|var)\.[A-Za-z_]"
    r"|[A-Za-z_.]{1,60}(?:\((?!\d)|\[[\"'\\A-Za-z\]]|<[A-Za-z])"
    r"|(?:\\{0,2}\$(?:env:)?(?:[A-Z_][A-Z0-9_]{0,60}|[A-Za-z_]{1,60}|\d)|%\w{1,60}%|%s|\{[\w.]{0,60}\}|/[\w.-]{0,12}"
    r"|\d{1,3}|[^\w\s]{1,40}|(?i:x{3,40}|true|false|null|nil|none|undefined|yes|no|await|new|str|string|int|number"
    rf"|bool|boolean|bytes|any|unknown|required|optional|missing|unset|read|write|include|omit|redacted)){_END})"
)
_ESCAPE = r"\\{2}(?![\\\"nrt])|\\[^\s\"'\\nrt]"
_BARE = rf"((?![\[{{(])(?:[^\s\"'`\\,;&|)\]}}]++|{_ESCAPE}|[,;&|)\]}}](?=[\w!@#%^*+])(?![\w.-]{{1,40}}=))+)"
_IN_DOUBLE_QUOTES = rf"(?P<e>\\{{0,7}}+)\"(?! ){_NO_SECRET}((?:[^\"\\\n]++|(?P=e)(?P=e)\\[\"\\]|\\++[^\"\n])+)"
_IN_SINGLE_QUOTES = rf"['`](?! ){_NO_SECRET}((?:[^'`\"\\\n]++|\\[^'\n]|\"(?!{_STRING_ENDS}))+)"
_FIELD_VALUE = rf"(?:{_IN_DOUBLE_QUOTES}|{_IN_SINGLE_QUOTES})"
_QUOTED = rf"(?![\"']{_STRING_ENDS}){_FIELD_VALUE}"
_VALUE = rf"(?:{_QUOTED}|{_NO_SECRET}{_BARE})"
_NOT_A_WORD = r"(?=[^\s\"'`\\]{0,40}?(?:[A-Za-z][\d!@#$%^&*+]+[\w!]|[A-Za-z]\d|\d[A-Za-z]|\d{4})|[A-Za-z_-]{20})"
_UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-"
_RANDOM = rf"(?!{_UUID})(?=[\w+/-]{{0,40}}?[A-Za-z0-9]{{14}})(?=[\w+/-]{{0,40}}?\d)(?=[\w+/-]{{0,40}}?[A-Za-z])"
_TOKEN = r"[\w-]++(?:\.[\w-]++)*=*+"

# Names, in lower case.
_PASSWORD = r"pass(?:word|wd|phrase|code)|pass(?<=[_.-]pass)|pw(?<=[_.-]pw)|pwd"
_KINDS_OF_KEY = "api|app|access|account|admin|auth|client|encryption|license|master|private|secret|signing|subscription"
_NAME = (
    rf"(?:{_PASSWORD}|secret|token|credentials?|_auth|_pat|(?:{_KINDS_OF_KEY})[_.-]?key)"
    r"(?:[_.-]?(?:\d{1,2}|value|base|base64|b64|data|hash|prod|dev|test|confirmation))?"
)
_NAME_CUES = "pass|pw|secret|token|credential|_auth|_pat|key"
_WEAK_NAME = (
    rf"(?:(?:secret|token|password|api_?key)[\w-]{{0,24}}+(?<!id)(?<!sha)(?<!file)(?<!path)(?<!name)|{_word('auth')}"
    r"|key(?<!cache.key)(?<!cachekey)(?<!public.key)(?<!publickey)(?<!idempotency.key)|sessionid|sessid)"
)
_QUOTE = r"(?:\\{0,7}+[\"'])"
_IS = rf"{_QUOTE}?\]?[ \t]{{0,40}}+(?::=|=>|=(?!=)|:(?!:))[ \t]{{0,40}}+"

_SHAPES = (
    # Private keys: the whole block, then the lines of one that was cut short or split into string literals.
    _Shape(
        "private key",
        r"-----begin [a-z0-9 ]{0,20}private key(?: block)?-----",
        r"(?:[^\"-]++|-(?!----))*-----END [A-Z0-9 ]{0,40}-----"
        r"|(?:(?:\s|\\++[nr]){1,40}+(?:[A-Za-z0-9+/=]{16,}+|[A-Za-z0-9+/=]++(?=\"|\Z)))+",
    ),
    _Shape(
        "private key--|private key block--|putty-user-key",
        r"(?:(?<![a-z0-9+/\\])|(?<=\\n))[a-z0-9+/]{40}",
        r"[A-Za-z0-9+/=]*+(?:(?:\s|\\++[nr]){1,40}+[A-Za-z0-9+/=]{1,39}+(?=(?:\s|\\++[nr]){1,9}+-----END))?",
    ),
    # Providers' tokens: prefixes that say enough, then prefixes that also start ordinary names.
    _prefixed(
        "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|glrt-|gldt-|glptt-|sk-ant-|sk-proj-|xoxb-|xoxp-|xoxa-|xoxs-|xoxe"
        "|xapp-|sk_live_|sk_test_|rk_live_|rk_test_|whsec_|ya29.|gocspx-|hvs.|hvb.|dckr_pat_|age-secret-key-|pypi-age",
        rf"(?=[\w.-]{{10}}){_TOKEN}",
    ),
    _prefixed(
        "sk-|sk_|hf_|npm_|sg.|gsk_|xai-|pplx-|r8_|dop_v1_|shpat_|shpss_|sbp_|lin_api_|ntn_|glsa_|sntry|dapi|atatt|pmak-"
        "|dp.st.|tskey-|nfp_|pul-|figd_|lsv2_|rubygems_|sq0|1//0",
        rf"(?=[\w.-]{{0,40}}?[A-Za-z0-9]{{16}})(?![a-z_.-]{{1,24}}+{_END}){_TOKEN}",
    ),
    _prefixed("akia|asia", r"[A-Z0-9]{16}\b"),
    _prefixed("aiza", r"[\w-]{30,}+"),
    _prefixed("eyj", rf"(?=[\w-]{{8,200}}+\.[\w-]{{2}}|[\w-]{{40}}){_TOKEN}"),
    _Shape(":aa", r"(?<![\d\\])\d{6,12}+:aa", r"[\w-]{30,}+"),  # A Telegram bot.
    # URLs.
    _Shape("/bot|tgram:", r"/bot|tgram://", r"(\d{5,12}+(?::|%3[Aa])[\w-]{20,}+)"),
    _Shape(
        "hooks.|webhook|slack://|discord://",
        r"hooks\.(?:slack|zapier)\.com/[a-z]{1,12}/|/api/webhooks/|\.office\.com/webhookb2/|slack://|discord://",
        r"([\w/@-]{16,}+)",
    ),
    _Shape(
        "@",
        r"://",
        rf"(?:[^\s/:\"'\\\[]{{0,100}}+:{_NO_SECRET}([^\s/\"\\]{{1,400}})"
        rf"|[\w.%+-]{{0,100}}+:{_NO_SECRET}(?!\d{{0,5}}[/?#])([^\s@\"\\]{{1,100}}+))@(?!sha256:)",
    ),
    _Shape("@", r"://", rf"{_RANDOM}([\w%.~-]{{16,400}}+)(?=(?::[^\s/@]{{0,100}}+)?@)"),
    _Shape("@tcp(", r":", r"([^\s:\"\\]{1,100})@tcp\("),
    _Shape(
        "sig=|signature=|code=|key=|auth=|jwt=",
        r"[?&;](?:sig|(?:x-amz-|x-goog-)?signature|code|key|auth|jwt)=",
        r"(?![a-z_.-]{1,15}+(?![\w%]))([\w%+/.~-]{10,}+=*+)",
    ),
    # Headers.
    _Shape(
        "authorization",
        rf"authorization{_IS}",
        rf"{_QUOTE}?+(?:(?i:bearer|basic|token|bot|apikey|key|negotiate|ntlm) ++(?![a-z]{{1,8}} [a-z])"
        rf"|(?!(?i:bearer|basic|token) ){_NOT_A_WORD}){_NO_SECRET}(\w[\w+/.~:=-]{{2,}}+)",
    ),
    _Shape("bearer ", r"bearer ", rf"{_NOT_A_WORD}{_NO_SECRET}([\w+/~-][\w+/.~=-]{{7,}}+)"),
    _Shape("cookie", rf"cookie(?:{_IS}| ){_QUOTE}?", r"(?=[\w.-]{1,80}+=[^\s$])([^\n\r\"'\\]++)"),
    # Commands.
    _Shape(_NAME_CUES, rf"--[a-z-]{{0,40}}?(?:{_NAME}|pass)(?:[ \t]{{1,9}}+|{_QUOTE}, ?)", rf"(?![-<>]){_VALUE}"),
    _option_of("curl", r"(?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])", rf"{_QUOTE}?[^\s:\"']{{0,99}}:{_VALUE}"),
    _option_of("curl", r"(?:-u ?|--user[ =])", rf"{_QUOTE}?([\w-]{{12,200}}+):{_END}"),
    _option_of("curl", "-b ", rf"{_QUOTE}?(?=[\w.-]{{1,80}}+=[^\s$]){_BARE}"),
    _option_of("mysql|mariadb", "-p", _VALUE),
    _Shape("sshpass", r"sshpass(?: -[v])? -p ?", _VALUE),
    _option_of(" login|mongo", "-p ", _VALUE),
    _option_of("redis-cli", "-a ", _VALUE),
    _option_of("sqlcmd|zip", "-P ?", _VALUE),
    _Shape("pass:", r"pass(?:in|out)? pass:", _VALUE),
    _Shape("identified ", r"identified (?:with \w{1,40} )?by ", _QUOTED),
    # Names with values: JSON fields, assignments, and lines of YAML, INI or TOML.
    _Shape(_NAME_CUES, rf"(?:{_NAME}|{_word('pass')}){_QUOTE}\s{{0,9}}+:\s{{0,40}}+", _FIELD_VALUE),
    _Shape(_NAME_CUES, rf"(?:{_NAME}|{_word('pass')})=(?![=>])", _VALUE),
    _Shape(
        _NAME_CUES,
        rf"{_NAME}(?<!unexpected token){_IS}(?<![\"']:)(?<![\"']: )",
        rf"(?:{_QUOTED}|{_NOT_A_WORD}{_NO_SECRET}{_BARE})",
    ),
    _Shape(
        _NAME_CUES,
        rf"{_NAME}(?<!unexpected token)(?:: | = ) {{0,40}}+",
        rf"{_NO_SECRET}([\w!@#$%^&*.+-]{{4,80}}+)(?= #|[\r\n]|\\+[rn]|\Z)",
    ),
    _Shape(
        "secret|token|password|key|auth|sess",
        rf"{_WEAK_NAME}{_IS}",
        rf"{_QUOTE}?{_NO_SECRET}{_RANDOM}([\w+/-]{{16,}}+=*+)",
    ),
    _Shape("</", rf"{_NAME}>", rf"{_NO_SECRET}([^\s<\"\\]{{1,400}}+)</"),
    # Prose.
    _Shape(
        "pass|secret|token|key",
        r"(?:pass(?:word|phrase)|secret|token|(?:api|access|secret)[ _]?key)(?: for [^\s\"]{1,40})?(?: is| was| to)?:? ",
        rf"{_QUOTE}?{_NOT_A_WORD}{_NO_SECRET}(?=[^\s\"]{{6}}){_BARE}",
    ),
)
_SECRET_NAME = Pattern(rf"(?:{_NAME}|authorization|cookie|^pass|^auth)\Z")


def redact(text: str) -> str:
    """`text` with each secret replaced by `MASK`, and all that surrounds it kept."""
    # A mask can bring a flag within reach of its program, so a text that held a secret is read again.
    for _ in range(_MAX_PASSES):
        masked = _masked(text, _secret_spans(text))
        if masked == text:
            break
        text = masked
    return text


def is_secret_name(name: str) -> bool:
    """Whether a field of this name holds a secret, whatever its value looks like."""
    return name not in ("PWD", "OLDPWD") and _SECRET_NAME.search(name[-80:].lower()) is not None


def _secret_spans(text: str) -> list[tuple[int, int]]:
    # The dotted capital I is the one letter that grows when lowered, which would shift every position.
    lowered = text.replace("İ", "I").lower()
    holds = lowered.__contains__
    return [span for shape in _SHAPES if any(map(holds, shape.cues)) for span in shape.spans(text, lowered)]


def _masked(text: str, spans: list[tuple[int, int]]) -> str:
    kept, position = [], 0
    for start, end in sorted(spans):
        if start >= position:
            kept.append(text[position:start])
        position = max(position, end)
    return MASK.join([*kept, text[position:]])
