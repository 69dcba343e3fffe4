#include "core/model_files/calibration_json.h"
#include "core/runs/run_file.h"

#include <cstring>
#include <format>

// The part of RunFile that reads the images' arrays.

namespace apn {
namespace {

constexpr std::int64_t firstWithEmbeddings = 4;

std::uint32_t idAt(const Statement& row)
{
    return static_cast<std::uint32_t>(row.integer(0));
}

} // namespace

Statement RunFile::arrays(const char* table, Ids ids) const
{
    if (!ids) {
        return {m_database, std::format("SELECT * FROM {} ORDER BY id", table).c_str()};
    }
    // A cross join keeps the order of its left side.
    Statement query(
        m_database,
        std::format("SELECT {0}.* FROM json_each(?) AS wanted CROSS JOIN {0} ON {0}.id = wanted.value", table)
            .c_str());
    query.with(Json(*ids).dump());
    return query;
}

void RunFile::forEachProbabilities(const Visit<std::span<const float>>& visit, Ids ids) const
{
    std::vector<float> values(m_info ? m_info->knownClasses : 0);
    for (Statement query = arrays("probabilities", ids); query.step();) {
        const std::string_view blob = query.bytes(1);
        if (blob.size() != values.size() * sizeof(float)) {
            throw DamagedRun(m_path);
        }
        std::memcpy(values.data(), blob.data(), blob.size());
        if (!std::ranges::all_of(values, isFraction)) {
            throw DamagedRun(m_path);
        }
        visit(idAt(query), values);
    }
}

void RunFile::forEachPeaks(const Visit<std::span<const Peak>>& visit, Ids ids) const
{
    if (!m_info || m_version == 1) {
        return;
    }
    std::vector<Peak> peaks(m_info->vocabulary.attributes.size());
    for (Statement query = arrays("peaks", ids); query.step();) {
        if (!unpack(query.bytes(1), peaks)) {
            throw DamagedRun(m_path);
        }
        visit(idAt(query), peaks);
    }
}

void RunFile::forEachEmbedding(const Visit<float, std::span<const std::int8_t>>& visit, Ids ids) const
{
    if (m_version < firstWithEmbeddings) {
        return;
    }
    std::size_t width = 0;
    for (Statement query = arrays("embeddings", ids); query.step();) {
        const std::string_view blob = query.bytes(2);
        if (blob.empty() || (width > 0 && blob.size() != width)) {
            throw DamagedRun(m_path);
        }
        width = blob.size();
        visit(idAt(query), static_cast<float>(query.real(1)),
              {reinterpret_cast<const std::int8_t*>(blob.data()), width});
    }
}

void RunFile::forEachSketch(const Visit<const Sketch&>& visit) const
{
    if (m_version < firstWithEmbeddings) {
        return;
    }
    Sketch sketch;
    for (Statement query = arrays("sketches", {}); query.step();) {
        const std::string_view blob = query.bytes(1);
        if (blob.size() != sketch.size()) {
            throw DamagedRun(m_path);
        }
        std::memcpy(sketch.data(), blob.data(), blob.size());
        visit(idAt(query), sketch);
    }
}

void RunFile::forEachHash(const Visit<std::string_view>& visit) const
{
    for (Statement query(m_database, "SELECT id, sha256 FROM files WHERE sha256 != ''"); query.step();) {
        visit(idAt(query), query.bytes(1));
    }
}

std::set<std::uint32_t> RunFile::withoutEmbeddings() const
{
    std::set<std::uint32_t> ids;
    if (m_version > 0) {
        const std::string sql =
            std::format("SELECT id FROM images WHERE coalesce(error, '') = ''{}",
                        m_version < firstWithEmbeddings ? "" : " AND id NOT IN (SELECT id FROM embeddings)");
        for (Statement query(m_database, sql.c_str()); query.step();) {
            ids.insert(ids.end(), idAt(query));
        }
    }
    return ids;
}

} // namespace apn
