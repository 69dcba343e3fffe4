#pragma once

#include "tests/support/test_files.h"

namespace apn::test {

/// Writes a dataset in CUB's layout, with an xlsa17 split, into the scratch folder under `name`, and returns
/// its path. Its classes are patches of red, green, blue, yellow, magenta and cyan, and its three attributes
/// are the primaries. Yellow is the validation class and cyan is unseen. Each class has 30 images, 00.png
/// to 29.png, of which the last five are test images. images.txt is in the reverse of the split's order.
QString writeToyDataset(const Scratch& scratch, const QString& name = QStringLiteral("toy"));

/// The path of an image of that dataset, such as "001.Red/00.png".
QString toyImage(const Scratch& scratch, const QString& name);

/// Writes the same colours as a user's own data, and returns the folder: red, green, blue, yellow and magenta
/// have a folder with 25 images, 00.png to 24.png, and attributes.csv has a row for cyan too. A training has
/// 75 images of them, validation 10, calibration 25 and testing 15.
QString writeOwnDataset(const Scratch& scratch, const QString& name = QStringLiteral("own"));

/// For toyModel(), writes class folders under `name` and returns their parent. The file's name tells what it
/// holds; the larger its number, the purer the colour and the higher the confidence, and a grey image has
/// 0.5.
///   red_thing/   red40.png red28.png red20.png green34.png grey.png
///   Green Thing/ green36.png red24.png broken.png
///   blue-thing/  blue32.png
QString writeThings(const Scratch& scratch, const QString& name = QStringLiteral("things"));

/// Class folders without a table, named after the first of red, green, blue, yellow, magenta and cyan, with
/// this many images each: 00.png and so on. Each is grey with a patch of its colour. No two files are alike,
/// also between calls with another `first` number.
QString writeColourFolders(const Scratch& scratch, const QString& name, const std::vector<int>& counts,
                           int first = 0);

void writeMatStrings(const QString& path, const char* name, const QStringList& strings);

/// As writeThings(), in a class that the model lacks: walls/plain/ with grey1.png, grey2.jpg and green30.png.
QString writeWalls(const Scratch& scratch);

} // namespace apn::test
