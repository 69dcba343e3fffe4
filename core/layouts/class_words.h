#pragma once

#include "core/datasets/dataset.h"

namespace apn {

/// Where the classes are numbers or WordNet ids, sets their words from one of the dataset's `files`, and
/// takes that out of them: ImageNet's words.txt or LOC_synset_mapping.txt, a JSON map of labels, or the
/// README.md of a Hugging Face dataset. A file of another form is left alone.
void readClassWords(Dataset& dataset, QStringList& files);

} // namespace apn
