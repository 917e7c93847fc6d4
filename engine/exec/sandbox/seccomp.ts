/*
 * A read-only mount does not stop `connect` on a Unix socket, so a seccomp filter stops such sockets being made.
 * The filter is classic BPF over the kernel's `struct seccomp_data`.
 */

type Syscalls = {
  readonly audit: number;
  readonly socket: number;
  readonly socketpair: number;
  /** add_key, request_key and keyctl: the kernel's key store is state of the machine too. */
  readonly keys: readonly number[];
};

const GENERIC = { socket: 198, socketpair: 199, keys: [217, 218, 219] };

/** By `process.arch`. All are little-endian, and none has `socketcall`. */
const ARCHITECTURES: Readonly<Record<string, Syscalls>> = {
  x64: { audit: 0xc000003e, socket: 41, socketpair: 53, keys: [248, 249, 250] },
  arm64: { audit: 0xc00000b7, ...GENERIC },
  riscv64: { audit: 0xc00000f3, ...GENERIC },
  loong64: { audit: 0xc0000102, ...GENERIC },
};

const FIELD = { syscall: 0, architecture: 4, firstArgument: 16, secondArgument: 24 };
const IO_URING_SETUP = 425;
const X32_SYSCALLS = 0x40000000;
const AF_UNIX = 1;
const AF_VSOCK = 40;
const SOCK_STREAM = 1;
const SOCK_SEQPACKET = 5;
const SOCK_TYPE_MASK = 0xf;

type Instruction = readonly [code: number, skipIfTrue: number, skipIfFalse: number, operand: number];

const load = (field: number): Instruction => [0x20, 0, 0, field];
const mask = (bits: number): Instruction => [0x54, 0, 0, bits];
const ifEqual = (value: number, ...body: Instruction[]): Instruction[] => [[0x15, 0, body.length, value], ...body];
const ifAtLeast = (value: number, ...body: Instruction[]): Instruction[] => [[0x35, 0, body.length, value], ...body];
const unlessEqual = (value: number, ...body: Instruction[]): Instruction[] => [[0x15, body.length, 0, value], ...body];

const ALLOW: Instruction = [0x06, 0, 0, 0x7fff0000];
const REFUSE: Instruction = [0x06, 0, 0, 0x00050000 | 1];
/** ENOSYS, on which programs fall back to an older call. */
const ABSENT: Instruction = [0x06, 0, 0, 0x00050000 | 38];

export function canFilterSockets(): boolean {
  return process.arch in ARCHITECTURES;
}

export function socketFilter(): Uint8Array {
  const calls = ARCHITECTURES[process.arch];
  if (!calls) throw new Error(`There is no socket filter for ${process.arch}.`);
  const program = [
    load(FIELD.architecture),
    ...unlessEqual(calls.audit, ABSENT),
    load(FIELD.syscall),
    ...ifAtLeast(X32_SYSCALLS, ABSENT),
    // io_uring makes sockets without the system call.
    ...[IO_URING_SETUP, ...calls.keys].flatMap((call) => ifEqual(call, ABSENT)),
    ...ifEqual(
      calls.socket,
      load(FIELD.firstArgument),
      ...ifEqual(AF_UNIX, REFUSE),
      ...ifEqual(AF_VSOCK, REFUSE),
      ALLOW,
    ),
    // A connected pair is a pipe, which Node needs. One end of a datagram pair can still send to any address.
    ...ifEqual(
      calls.socketpair,
      load(FIELD.secondArgument),
      mask(SOCK_TYPE_MASK),
      ...ifEqual(SOCK_STREAM, ALLOW),
      ...ifEqual(SOCK_SEQPACKET, ALLOW),
      REFUSE,
    ),
    ALLOW,
  ];
  const bytes = Buffer.alloc(program.length * 8);
  for (const [index, [code, skipIfTrue, skipIfFalse, operand]] of program.entries()) {
    bytes.writeUInt16LE(code, index * 8);
    bytes.writeUInt8(skipIfTrue, index * 8 + 2);
    bytes.writeUInt8(skipIfFalse, index * 8 + 3);
    bytes.writeUInt32LE(operand, index * 8 + 4);
  }
  return bytes;
}
