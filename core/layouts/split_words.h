#pragma once

#include "core/datasets/dataset.h"

namespace apn {

/// The words and numbers of a folder's or a file's name, in lower case: "trainLabels_v2" has train, labels, v
/// and 2.
QStringList wordsInName(const QString& name);

/// Whether the words are only numbers and such as "images" or "data", which name no class.
bool arePlainWords(const QStringList& words);

/// A name that has a split's word in it, such as "seg_train".
struct SplitName
{
    Split split = Split::None;
    QStringList rest; ///< its other words
    bool isEval = false;
};

/// Nothing if it has the words of no split, or of several.
std::optional<SplitName> splitNamedIn(const QString& name);

/// What "eval" means among the other splits that a dataset has: the one of val and test that it lacks.
Split splitOfEval(bool hasValidation, bool hasTest);

} // namespace apn
