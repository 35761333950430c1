// Comes before every source of the lean binaries, and takes the arguments out of each `refuse`,
// where it is declared and where it is called. Messages are a tenth of a binary, and no optimiser
// drops them. lean.cpp defines what is left.
#define refuse(...) refuse_silently()
#define refuse_at(...) refuse_silently()
