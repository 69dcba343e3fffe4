#include "core/weights/state_dict.h"

#include <algorithm>
#include <format>

namespace apn {
namespace {

using Kind = PickleValue::Kind;
using Entries = std::vector<std::pair<std::string_view, const PickleValue*>>;

constexpr std::size_t maxNameLength = 256;
constexpr std::size_t maxRank = 8;
constexpr std::size_t maxEntries = 50'000;
constexpr const char* stateDictAdvice = "Save the weights alone, with torch.save(model.state_dict(), path).";

void requireTensor(bool condition)
{
    if (!condition) {
        throw damagedFile("the checkpoint's description of a tensor is malformed");
    }
}

const PickleValue& argument(const PickleValue& call, std::size_t index)
{
    requireTensor(index < call.arguments->items.size());
    return *call.arguments->items[index];
}

std::string nameOf(const PickleValue& value)
{
    return std::format("{}.{}", value.module.substr(0, maxNameLength), value.text.substr(0, maxNameLength));
}

bool isOrderedDict(const PickleValue& value)
{
    return value.module == "collections" && value.text == "OrderedDict";
}

bool isDictionary(const PickleValue& value)
{
    return value.kind == Kind::Dictionary || (value.kind == Kind::Object && isOrderedDict(value));
}

bool rebuilds(const PickleValue& value, std::string_view what)
{
    return value.kind == Kind::Object && value.module == "torch._utils" && value.text.starts_with(what);
}

/// Those whose key is text.
Entries entriesOf(const PickleValue& dictionary)
{
    std::vector<const PickleValue*> items = dictionary.items;
    // Python 2 passes an OrderedDict its content as a list of pairs.
    if (dictionary.kind == Kind::Object && !dictionary.arguments->items.empty()) {
        for (const PickleValue* pair : argument(dictionary, 0).items) {
            requireTensor(pair->items.size() == 2);
            items.insert(items.end(), pair->items.begin(), pair->items.end());
        }
    }
    Entries entries;
    for (std::size_t index = 0; index + 1 < items.size(); index += 2) {
        if (items[index]->kind == Kind::Text) {
            entries.emplace_back(items[index]->text.substr(0, maxNameLength), items[index + 1]);
        }
    }
    if (entries.size() > maxEntries) {
        throw Error({}, std::format("the checkpoint has more entries than the limit of {}", maxEntries));
    }
    return entries;
}

Entries innermostEntries(const PickleValue& root)
{
    constexpr int maxLevels = 4;
    const PickleValue* dictionary = &root;
    for (int level = 0; level < maxLevels && isDictionary(*dictionary); ++level) {
        Entries entries = entriesOf(*dictionary);
        const PickleValue* inner = nullptr;
        // The last that is there wins.
        for (const std::string_view key :
             {"teacher", "net", "model", "model_state", "model_state_dict", "state_dict"}) {
            const auto found = std::ranges::find(entries, key, &Entries::value_type::first);
            if (found != entries.end() &&
                (isDictionary(*found->second) || (inner == nullptr && found->second->kind == Kind::Object))) {
                inner = found->second;
            }
        }
        if (inner == nullptr) {
            return entries;
        }
        dictionary = inner;
    }
    if (isDictionary(*dictionary)) {
        throw Error({}, std::format("the weights are nested more than {} levels deep", maxLevels - 1));
    }
    throw Error({},
                dictionary->kind == Kind::Object
                    ? "the file holds a Python object (" + nameOf(*dictionary) +
                          ") in place of a state dict, and nothing in a file is run"
                    : "the file holds no state dict",
                stateDictAdvice);
}

std::int64_t integerOf(const PickleValue& value)
{
    requireTensor(value.kind == Kind::Integer);
    return value.integer;
}

std::vector<std::int64_t> integersOf(const PickleValue& sequence)
{
    requireTensor(sequence.kind == Kind::Sequence && sequence.items.size() <= maxRank);
    std::vector<std::int64_t> integers(sequence.items.size());
    std::ranges::transform(sequence.items, integers.begin(),
                           [](const PickleValue* item) { return integerOf(*item); });
    return integers;
}

/// The arguments of _rebuild_tensor and _rebuild_tensor_v2 start with the storage, offset, shape and strides.
StoredTensor tensorOf(const std::string& name, const PickleValue& call, const Storages& storages)
{
    const StorageReference storage = storageReference(argument(call, 0)).value_or(StorageReference());
    requireTensor(storage.elementBytes > 0);
    if (!storage.type) {
        throw Error(
            {}, std::format("the tensor {} has the type {}, which cannot be read", name, storage.typeName));
    }
    if (!storages.contains(storage.key)) {
        throw damagedFile("the values of the tensor " + name + " are missing");
    }
    return {.name = name,
            .type = *storage.type,
            .storage = storages.at(storage.key),
            .shape = integersOf(argument(call, 2)),
            .strides = integersOf(argument(call, 3)),
            .offset = integerOf(argument(call, 1))};
}

} // namespace

std::optional<StorageReference> storageReference(const PickleValue& value)
{
    static const std::map<std::string_view, ElementType> read{{"DoubleStorage", ElementType::Float64},
                                                              {"FloatStorage", ElementType::Float32},
                                                              {"HalfStorage", ElementType::Float16},
                                                              {"BFloat16Storage", ElementType::BFloat16},
                                                              {"LongStorage", ElementType::Int64}};
    static const std::map<std::string_view, std::int64_t> otherSizes{
        {"ShortStorage", 2}, {"IntStorage", 4}, {"ComplexFloatStorage", 8}, {"ComplexDoubleStorage", 16}};
    if (value.kind != Kind::Persistent || argument(value, 0).text != "storage") {
        return std::nullopt;
    }
    // ("storage", type, key, device, count), and in the older format a view that has long been None. The
    // device is passed over: a GPU's storage is stored as any other.
    requireTensor(value.arguments->items.size() < 6 || argument(value, 5).kind == Kind::Other);
    StorageReference storage{.key = argument(value, 2).text.substr(0, maxNameLength),
                             .typeName = argument(value, 1).text.substr(0, maxNameLength)};
    if (read.contains(storage.typeName)) {
        storage.type = read.at(storage.typeName);
        storage.elementBytes = bytesPerElement(read.at(storage.typeName));
    } else {
        storage.elementBytes = otherSizes.contains(storage.typeName) ? otherSizes.at(storage.typeName) : 1;
    }
    return storage;
}

std::vector<StoredTensor> stateDictOf(const Pickle& pickle, const Storages& storages)
{
    std::vector<StoredTensor> tensors;
    for (const auto& [name, entry] : innermostEntries(pickle.root())) {
        const PickleValue& value = rebuilds(*entry, "_rebuild_parameter") ? argument(*entry, 0) : *entry;
        if (rebuilds(value, "_rebuild_tensor")) {
            tensors.push_back(tensorOf(std::string(name), value, storages));
        } else if (value.kind == Kind::Object && !isDictionary(value)) {
            throw Error(
                {},
                std::format("the entry {} is a Python object ({}) in place of a tensor, and nothing in "
                            "a file is run",
                            name, nameOf(value)),
                stateDictAdvice);
        }
    }
    if (tensors.empty()) {
        throw Error({}, "the file holds no tensors, neither at its top nor under state_dict or model",
                    stateDictAdvice);
    }
    return tensors;
}

std::string foreignName(const Pickle& pickle)
{
    const auto found = std::ranges::find_if(pickle.values(), [](const PickleValue& value) {
        return value.kind == Kind::Name && !isOrderedDict(value) && value.module != "torch._utils" &&
               !value.text.ends_with("Storage");
    });
    return found == pickle.values().end() ? std::string() : nameOf(*found);
}

} // namespace apn
