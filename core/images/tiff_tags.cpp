#include "core/images/tiff_tags.h"

#include <tiffio.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>

namespace apn {
namespace {

struct TiffCursor
{
    QByteArrayView file;
    toff_t position = 0;

    static tmsize_t read(thandle_t handle, void* target, tmsize_t wanted)
    {
        TiffCursor& cursor = *static_cast<TiffCursor*>(handle);
        const auto start = static_cast<qsizetype>(std::min(cursor.position, size(handle)));
        const QByteArrayView part = cursor.file.mid(start, wanted);
        std::ranges::copy(part, static_cast<char*>(target));
        cursor.position += part.size();
        return part.size();
    }

    static toff_t seek(thandle_t handle, toff_t offset, int origin)
    {
        TiffCursor& cursor = *static_cast<TiffCursor*>(handle);
        const toff_t start = origin == SEEK_END ? size(handle) : 0;
        return cursor.position = offset + (origin == SEEK_CUR ? cursor.position : start);
    }

    static toff_t size(thandle_t handle) { return static_cast<TiffCursor*>(handle)->file.size(); }
};

template <typename Value>
int valueOfTag(TIFF* tiff, ttag_t tag)
{
    Value value = 0;
    TIFFGetField(tiff, tag, &value);
    return static_cast<int>(std::min<std::int64_t>(value, std::numeric_limits<int>::max()));
}

} // namespace

std::optional<TiffTags> readTiffTags(QByteArrayView file)
{
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    int complaints = 0;
    const auto tally = [](TIFF*, void* count, const char*, const char*, va_list) {
        return ++*static_cast<int*>(count);
    };
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), tally, &complaints);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), tally, &complaints);
    TiffCursor cursor{.file = file};
    const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(
        TIFFClientOpenExt(
            "", "r", &cursor, TiffCursor::read, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; },
            TiffCursor::seek, [](thandle_t) { return 0; }, TiffCursor::size, nullptr, nullptr, options.get()),
        TIFFClose);
    if (!tiff) {
        return std::nullopt;
    }
    std::uint16_t colours = PHOTOMETRIC_MINISBLACK;
    TIFFGetField(tiff.get(), TIFFTAG_PHOTOMETRIC, &colours);
    TiffTags tags{.size = {.width = valueOfTag<std::uint32_t>(tiff.get(), TIFFTAG_IMAGEWIDTH),
                           .height = valueOfTag<std::uint32_t>(tiff.get(), TIFFTAG_IMAGELENGTH)},
                  .bitsPerSample = valueOfTag<std::uint16_t>(tiff.get(), TIFFTAG_BITSPERSAMPLE),
                  .largestSample = valueOfTag<std::uint16_t>(tiff.get(), TIFFTAG_MAXSAMPLEVALUE),
                  .isRgb = colours == PHOTOMETRIC_RGB,
                  .zeroIsWhite = colours == PHOTOMETRIC_MINISWHITE,
                  .isTidyAndTiled = complaints == 0 && TIFFIsTiled(tiff.get()) != 0};
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    const std::span extras(kinds, count);
    const auto alpha = std::ranges::find_if(extras, [](int kind) { return kind != EXTRASAMPLE_UNSPECIFIED; });
    if (alpha != extras.end()) {
        tags.alpha = valueOfTag<std::uint16_t>(tiff.get(), TIFFTAG_SAMPLESPERPIXEL) - (extras.end() - alpha);
    }
    return tags;
}

} // namespace apn
