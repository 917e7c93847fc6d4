import { nameSet } from "../words.ts";

/** What may be taken from each module. A module is never used as a value, so nothing else of it can be reached. */
export const MODULES: ReadonlyMap<string, ReadonlySet<string>> = new Map(
  Object.entries({
    json: "load loads dump dumps JSONDecodeError",
    sys: `argv stdin stdout stderr exit version version_info platform executable prefix base_prefix maxsize byteorder
      getdefaultencoding getrecursionlimit`,
    os: "path getcwd getenv listdir walk stat sep linesep name cpu_count",
    "os.path": `join basename dirname splitext split normpath relpath abspath realpath expanduser isabs exists isfile isdir
      islink getsize getmtime`,
    re: `compile match fullmatch search findall finditer sub subn split escape error A I M S U X ASCII IGNORECASE MULTILINE
      DOTALL UNICODE VERBOSE`,
    math: `ceil floor trunc fabs sqrt log log2 log10 exp pow pi tau e inf nan isnan isinf isfinite isclose gcd lcm factorial
      comb perm sin cos tan asin acos atan atan2 hypot radians degrees prod fsum`,
    decimal: "Decimal",
    fractions: "Fraction",
    struct: "pack unpack unpack_from calcsize",
    binascii: "hexlify unhexlify crc32",
    colorsys: "rgb_to_hls hls_to_rgb rgb_to_hsv hsv_to_rgb",
    operator: "itemgetter",
    difflib: "unified_diff ndiff get_close_matches",
    fnmatch: "fnmatch fnmatchcase filter translate",
    shlex: "split quote join",
    html: "escape unescape",
    importlib: "metadata",
    "importlib.metadata": "version",
    shutil: "which",
    sysconfig: "get_path get_paths get_platform get_config_var",
    site: "getsitepackages getusersitepackages",
    collections: "Counter defaultdict OrderedDict deque",
    itertools: "chain islice groupby product permutations combinations count zip_longest accumulate",
    functools: "reduce",
    statistics: "mean median mode stdev pstdev variance quantiles",
    datetime: "datetime date timedelta timezone UTC",
    time: "time strftime gmtime localtime ctime",
    hashlib: "md5 sha1 sha256 sha512",
    base64: "b64encode b64decode urlsafe_b64encode urlsafe_b64decode",
    textwrap: "dedent indent fill wrap shorten",
    string: "ascii_letters ascii_lowercase ascii_uppercase digits punctuation",
    platform: "python_version python_implementation system machine release platform",
    pprint: "pprint pformat",
    csv: "reader DictReader",
    glob: "glob iglob",
    pathlib: "Path",
    ast: `parse dump literal_eval walk iter_child_nodes unparse get_docstring get_source_segment FunctionDef AsyncFunctionDef
      ClassDef Import ImportFrom Call Name Attribute Assign AnnAssign Constant Return Expr`,
    tomllib: "load loads",
    yaml: "safe_load safe_load_all safe_dump",
    urllib: "parse",
    "urllib.parse": "quote unquote quote_plus urlparse urlencode parse_qs",
    uuid: "uuid4",
    random: "random randint choice sample",
    unicodedata: "name lookup normalize category combining east_asian_width",
  }).map(([module, members]) => [module, nameSet(members)]),
);

/** Attributes of any other value. None of them writes, or leads to a module, a frame or a raw file. */
export const ATTRIBUTES =
  nameSet(`get items keys values update setdefault pop append extend insert sort reverse copy count
  index add discard union intersection difference most_common split rsplit splitlines strip lstrip rstrip join replace
  lower upper title capitalize startswith endswith find rfind format encode decode zfill ljust rjust center partition
  rpartition removeprefix removesuffix isdigit isalpha isalnum isspace isupper islower hex hexdigest digest group groups
  groupdict start end span match fullmatch search findall finditer sub read readline readlines write flush close seek tell
  name stem suffix parent parts major minor micro now utcnow today fromtimestamp fromisoformat isoformat strftime
  strptime timestamp total_seconds utc year month day days hour minute second seconds st_size st_mtime lineno end_lineno
  body names module msg colno fieldnames scheme netloc path query from_iterable __name__
  remove clear popitem popleft appendleft fromkeys issubset issuperset isdisjoint symmetric_difference total elements
  casefold swapcase expandtabs rindex isascii isnumeric isprintable isidentifier bit_length from_bytes to_bytes fromhex
  pattern lastindex lastgroup subn date time astimezone utcfromtimestamp weekday microsecond hostname port fragment
  args arg id attr func value targets bases decorator_list col_offset pos
  with_name with_suffix as_posix joinpath parents suffixes absolute expanduser is_symlink
  read_text read_bytes exists is_file is_dir iterdir glob rglob stat resolve relative_to cwd home`);

/** Functions and methods that look at the file system, and how. */
export const READS_CONTENT = nameSet("read_text read_bytes");
export const READS_NAMES = nameSet(
  "listdir stat exists isfile isdir islink getsize getmtime is_file is_dir is_symlink iterdir",
);
export const READS_TREES = nameSet("walk glob iglob rglob");

/** Built-ins and keywords that reach code, or an attribute, by name. Every other bare name is harmless. */
export const REFUSED_NAMES =
  nameSet(`eval exec compile getattr setattr delattr globals locals vars breakpoint help license
  super class case async`);

export const WRITING_NAMES =
  nameSet(`write_text write_bytes unlink rmdir mkdir makedirs rmtree rename touch chmod copyfile
  copytree symlink_to`);
