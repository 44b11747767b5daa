# The C and C++ analyser.
