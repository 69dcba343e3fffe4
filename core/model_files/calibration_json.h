#pragma once

#include "core/files/json.h"
#include "core/model/model.h"

// What a model's calibration looks like in its file, and in its runs. Reading throws Error or
// Json::exception.

namespace apn {

Json toJson(const ThresholdData& calibration);
ThresholdData storedCalibration(const Json& json);

/// Null stands for none.
Json toJson(const std::optional<Recalibration>& recalibration);
std::optional<Recalibration> storedRecalibration(const Json& json);

Json toJson(const ImageRecord& record);
ImageRecord storedRecord(const Json& json);

/// The entry "traits" of an object, if it has one.
Traits storedTraits(const Json& json, std::size_t attributeCount, std::size_t classCount);

/// Throws the Error of a damaged model unless the condition holds.
void requireSound(bool condition, const std::string& fault);

inline bool isFraction(double value)
{
    return value >= 0 && value <= 1;
}

/// Nothing if the member is absent or null.
std::optional<double> storedFraction(const Json& json, const char* key);

} // namespace apn
