add_library(weft_plot STATIC gnuplot.c)
weft_compile_options(weft_plot)
target_include_directories(weft_plot PUBLIC ..)
