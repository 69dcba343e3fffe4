#pragma once

#include "core/domain/job.h"
#include "core/pipeline/datasets/dataset.h"

namespace apn {

/// For listDataset(): every listed image, without attributes. Nothing if the folder has another layout.
std::optional<Dataset> listCub(const QString& folder, const Job& job);

/// For readDescribedDataset(), as layouts.h describes, on CUB-200-2011's CUB_200_2011 folder or the folder
/// above. xlsa17's att_splits.mat, where it is in one of them or in xlsa17/data/CUB beside, overrides
/// train_test_split.txt.
QString describeCub(Dataset& dataset, const Job& job);

} // namespace apn
