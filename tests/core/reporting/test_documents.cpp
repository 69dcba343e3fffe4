#include "core/datasets/npz_writer.h"
#include "core/files/csv.h"
#include "core/reporting/latex.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"

#include <QGuiApplication>
#include <QTextDocument>
#include <QXmlStreamReader>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

QStringList awkwardNames()
{
    return {u"=1+1"_s, u"a_b & 50% #1 <\"=>"_s, u"[x] *y* | `z` $w$"_s, u"-2;\\input{x}"_s, u"@é中"_s};
}

Table awkwardTable()
{
    Table table{.columns = {{.key = "name", .heading = "Name"},
                            {.key = "share", .heading = "Share", .group = "At τ"},
                            {.key = "absent", .heading = "Absent"},
                            {.key = "bins"}},
                .note = "A note\n\\evil"};
    for (const QString& name : awkwardNames()) {
        table.rows.push_back({textCell(name.toStdString()), percentCell(1.0 / 3), {}, numberCell(-0.5)});
    }
    return table;
}

} // namespace

class TestDocuments : public QObject
{
    Q_OBJECT

private slots:
    void csvHasNoFormulaAndReadsBack()
    {
        const Scratch scratch;
        const QByteArray text = QByteArray::fromStdString(asCsv(awkwardTable()));
        QVERIFY(text.startsWith("name,share,absent,bins\n'=1+1,0.3333333333333333,,-0.5\n"));
        CsvReader reader(scratch.write(u"t.csv"_s, text), {u"name"_s});
        for (const QString& name : awkwardNames()) {
            QVERIFY(reader.next());
            QCOMPARE(reader.text(0), name);
            QCOMPARE(reader.fraction(1), 1.0 / 3);
        }
    }

    void markdownRendersTheNamesAsTheyAre()
    {
        QTextDocument document;
        document.setMarkdown(QString::fromStdString(asMarkdown(awkwardTable())));
        const QString rendered = document.toPlainText();
        for (const QString& name : awkwardNames()) {
            VERIFY_CONTAINS(rendered, name);
        }
        QVERIFY(rendered.contains(u"33.33") && !rendered.contains(u"Absent") && !rendered.contains(u"0.5"));
    }

    void htmlIsWellFormedAndHasTheNames()
    {
        QXmlStreamReader reader(QByteArray::fromStdString(asHtml(awkwardTable())));
        reader.readNextStartElement();
        const QString text = reader.readElementText(QXmlStreamReader::IncludeChildElements);
        QVERIFY(!reader.hasError());
        for (const QString& name : awkwardNames()) {
            VERIFY_CONTAINS(text, name);
        }
    }

    void latexPrintsAnyText()
    {
        QCOMPARE(latexText("a_b & 50% #1 <\"=>"),
                 R"(a\_b \& 50\% \#1 \textless{}\texttt{\char34}=\textgreater{})");
        QCOMPARE(latexText("\\input{x}\n~^$"),
                 R"(\textbackslash{}input\{x\} \textasciitilde{}\textasciicircum{}\$)");
        QCOMPARE(latexText("[a] --b"), "{[}a] -{}-b");
        QCOMPARE(latexText("Gö\u0301 í τ"), latexText("Go\u0308\u0301 i\u0301 τ"));
        QCOMPARE(latexText("öí中"), R"(\"{o}\'{\i}\ifdefined\Umathchar 中\else{[U+4E2D]}\fi{})");
    }

    void latexTableHasBooktabsRulesAndKeepsItsNoteInAComment()
    {
        const QString text = QString::fromStdString(asLatex(awkwardTable()));
        VERIFY_CONTAINS(text, u"% A note \\textbackslash{}evil\n\\begin{tabular}{@{}lr@{}}\n\\toprule\n");
        VERIFY_CONTAINS(text, u" & \\multicolumn{1}{c}{At $\\tau$} \\\\\n\\cmidrule(l){2-2}\nName & Share "
                              u"\\\\\n\\midrule\n=1+1 & 33.33 \\\\\n");
        QVERIFY(text.endsWith(u"\\bottomrule\n\\end{tabular}\n"));
    }

    void npyIsAlignedAndHoldsTheValues()
    {
        const QByteArray file = QByteArray::fromStdString(asNpy({.shape = {1, 2}, .values = {1, -2}}));
        QVERIFY(file.startsWith(
            "\x93NUMPY\x01\x00\x76\x00{'descr': '<f4', 'fortran_order': False, 'shape': (1, 2, ), }"_ba));
        QCOMPARE(file.sliced(127), "\n\x00\x00\x80\x3F\x00\x00\x00\xC0"_ba);
    }
};

APN_TEST(TestDocuments, QGuiApplication)
#include "test_documents.moc"
