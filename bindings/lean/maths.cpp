// Functions of the C library whose tables would add 7 KB to a lean binary. No toy needs them, so
// they stop it, and a full binary answers. The linker takes these in place of the library's.

extern "C" {
// These are defined nowhere, so that the binary stops with their names.
[[noreturn]] void lean_lacks_pow();
[[noreturn]] void lean_lacks_log10();
[[noreturn]] void lean_lacks_large_angles();

double pow(double /*base*/, double /*exponent*/) { lean_lacks_pow(); }
double log10(double /*number*/) { lean_lacks_log10(); }
/// Reduces an angle of more than a million for `sin` and `cos`.
int __rem_pio2_large(double* /*x*/, double* /*y*/, int /*e0*/, int /*nx*/, int /*prec*/) {
  lean_lacks_large_angles();
}
/// The C++ library's last words, which would bring `printf` with them.
void abort_message(const char* /*format*/, ...) { __builtin_trap(); }
}
