#include "core/model_files/prototype_notes.h"

#include "core/model_files/calibration_json.h"

namespace apn {

Json toJson(const std::vector<PrototypeNote>& notes)
{
    Json list = Json::array();
    for (const PrototypeNote& note : notes) {
        std::vector<std::size_t> lengths(note.patches.size());
        std::ranges::transform(note.patches, lengths.begin(), std::ranges::size);
        list.push_back({{"origin", originNames.at(static_cast<std::size_t>(note.origin))},
                        {"of_class", note.ofClass ? Json(*note.ofClass) : Json()},
                        {"patch_bytes", lengths}});
    }
    return list;
}

std::string joinedPatches(const std::vector<PrototypeNote>& notes)
{
    std::string bytes;
    for (const PrototypeNote& note : notes) {
        for (const std::string& patch : note.patches) {
            bytes += patch;
        }
    }
    return bytes;
}

std::vector<PrototypeNote> storedNotes(const Json& json, std::string_view patches, const Model& model)
{
    const auto require = [](bool condition) {
        requireSound(condition, "its notes on the prototypes are malformed");
    };
    const auto below = [&](const Json& number, std::size_t limit) {
        require(number.is_number_unsigned() && number.get<std::size_t>() < limit);
        return number.get<std::size_t>();
    };
    require(json.size() == model.attributeNames.size() || (json.empty() && model.hasAttributes()));
    std::vector<PrototypeNote> notes;
    for (const Json& entry : json) {
        const auto* origin = std::ranges::find(originNames, entry.at("origin").get<std::string>());
        require(origin != originNames.end());
        PrototypeNote& note = notes.emplace_back(static_cast<Origin>(origin - originNames.begin()));
        if (!entry.at("of_class").is_null()) {
            note.ofClass = below(entry.at("of_class"), model.classes.names.size());
        }
        for (const Json& length : entry.at("patch_bytes")) {
            patches.remove_prefix(
                note.patches.emplace_back(patches.substr(0, below(length, patches.size() + 1))).size());
        }
    }
    return notes;
}

} // namespace apn
