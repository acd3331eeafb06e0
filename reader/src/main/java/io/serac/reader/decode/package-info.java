/// Kernels that turn a decompressed page's bytes into arrays. They know nothing of files or pages.
///
/// [io.serac.reader.decode.Mask] is the currency of selection, validity and levels alike. Each encoding becomes one of three
/// forms of [io.serac.reader.decode.PageValues], which all give any subset of their values.
///
/// The Vector API is a hundred times slower than plain Java until the optimizing compiler has seen it. It is kept to the few
/// loops that gain most: unpacking bits here, and comparing and searching in `match`.
///
/// Every byte array here has [io.serac.reader.BufferPool#PADDING] bytes beyond its content, which kernels may read but never use.
package io.serac.reader.decode;
