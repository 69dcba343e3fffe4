#include "ui/drawing/svg_font.h"

#include "core/base/error.h"

#include <QRawFont>
#include <QXmlStreamReader>

#include <hb-subset.h>

#include <memory>

namespace apn {
namespace {

template <typename Object>
auto owned(Object* object, void (*destroy)(Object*))
{
    return std::unique_ptr<Object, void (*)(Object*)>(object, destroy);
}

QString textOf(const QByteArray& svg)
{
    QString text;
    for (QXmlStreamReader reader(svg); !reader.atEnd();) {
        if (reader.readNext() == QXmlStreamReader::Characters) {
            text += reader.text();
        }
    }
    return text;
}

/// A font file with the tables that drawing text needs, for these characters alone.
QByteArray subset(const QRawFont& font, const QString& text)
{
    const auto builder = owned(hb_face_builder_create(), hb_face_destroy);
    for (const char* name : {"CFF ", "GDEF", "GPOS", "GSUB", "OS/2", "cmap", "glyf", "head", "hhea", "hmtx",
                             "loca", "maxp", "name", "post"}) {
        if (const QByteArray table = font.fontTable(name); !table.isEmpty()) {
            const auto blob = owned(hb_blob_create(table.constData(), static_cast<unsigned>(table.size()),
                                                   HB_MEMORY_MODE_DUPLICATE, nullptr, nullptr),
                                    hb_blob_destroy);
            hb_face_builder_add_table(builder.get(), hb_tag_from_string(name, 4), blob.get());
        }
    }
    const auto input = owned(hb_subset_input_create_or_fail(), hb_subset_input_destroy);
    hb_subset_input_set_flags(input.get(), HB_SUBSET_FLAGS_NO_HINTING);
    for (const char32_t character : text.toUcs4()) {
        hb_set_add(hb_subset_input_unicode_set(input.get()), character);
    }
    const auto face = owned(hb_subset_or_fail(builder.get(), input.get()), hb_face_destroy);
    if (!face) {
        throw Error({}, "the font " + font.familyName().toStdString() + " cannot be embedded",
                    "Choose another.");
    }
    const auto file = owned(hb_face_reference_blob(face.get()), hb_blob_destroy);
    unsigned length = 0;
    const char* data = hb_blob_get_data(file.get(), &length);
    return {data, length};
}

} // namespace

QByteArray withFontEmbedded(QByteArray svg, const QFont& font)
{
    const QByteArray family = font.family().remove(u'"').toHtmlEscaped().toUtf8();
    const QByteArray file = subset(QRawFont::fromFont(font), textOf(svg));
    return svg.insert(svg.indexOf("</defs>"),
                      QByteArray("<style>@font-face { font-family: \"" + family +
                                 "\"; src: url(data:font/ttf;base64," + file.toBase64() +
                                 "); } text { font-variant-ligatures: none; }</style>\n"));
}

} // namespace apn
