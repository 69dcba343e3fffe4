#pragma once

#include "core/domain/audit.h"

// The packed columns of a run, as docs/file-formats.md gives them. Unpacking says whether the bytes were
// sound.

namespace apn {

std::vector<std::byte> packed(const ScoreValues& scores);
/// No bytes leave the scores as they are.
bool unpack(std::string_view bytes, ScoreValues& scores);

std::vector<std::byte> packed(std::span<const Peak> peaks);
/// `peaks` has the size that is expected.
bool unpack(std::string_view bytes, std::span<Peak> peaks);

} // namespace apn
