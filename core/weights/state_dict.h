#pragma once

#include "core/weights/pickle.h"

#include <optional>

namespace apn {

/// How torch.save's pickle refers to the bytes of one or more tensors.
struct StorageReference
{
    std::string_view key;
    std::string_view typeName;       ///< such as "FloatStorage"
    std::optional<ElementType> type; ///< absent for one that is not read
    std::int64_t elementBytes = 0;
};

/// Nothing for any other value. Throws Error if it is a reference and is malformed.
std::optional<StorageReference> storageReference(const PickleValue& value);

/// The bytes of a file's storages, by key.
using Storages = std::map<std::string_view, QByteArrayView>;

/// The tensors of the pickle's dictionary, or of the one under its key state_dict, model or the
/// like. Throws Error, without a file name.
std::vector<StoredTensor> stateDictOf(const Pickle& pickle, const Storages& storages);

/// The first class or function that the pickle names and a state dict has no use for; empty if there is none.
std::string foreignName(const Pickle& pickle);

} // namespace apn
