#include "core/tabular/xlsx.h"

#include "core/base/archive.h"
#include "core/base/text.h"
#include "core/tabular/cells.h"

#include <QDir>
#include <QRegularExpression>
#include <QXmlStreamReader>

#include <cmath>

namespace pupil {
namespace {

constexpr qint64 unpackedLimit = qint64{1} << 30;

/// Moves to the next element of that name, at any depth.
bool seek(QXmlStreamReader& xml, QStringView name) {
    while (!xml.atEnd()) {
        if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() == name) {
            return true;
        }
    }
    return xml.hasError() ? throw damagedWorkbook() : false;
}

/// In any namespace.
QString attributeOf(const QXmlStreamReader& xml, QStringView name) {
    const QXmlStreamAttributes all = xml.attributes();
    const auto found = std::ranges::find(all, name, &QXmlStreamAttribute::name);
    return found == all.end() ? QString() : found->value().toString();
}

/// The value of a cell or a shared string: its runs of text joined, without formula or phonetic guide.
QString valueInside(QXmlStreamReader& xml) {
    QString text;
    for (int depth = 1; depth > 0 && !xml.hasError();) {
        if (!xml.readNextStartElement()) {
            --depth;
        } else if (xml.name() == u"v" || xml.name() == u"t") {
            text += xml.readElementText();
        } else if (xml.name() == u"is" || xml.name() == u"r") {
            ++depth;
        } else {
            xml.skipCurrentElement();
        }
    }
    return text.remove("_x000D_").trimmed();
}

/// From 0, of a reference such as "AB12". -1 if it has no letters.
qsizetype columnAt(const QString& reference) {
    qsizetype column = 0;
    for (const QChar c : reference.left(3)) {
        column = c >= u'A' && c <= u'Z' ? 26 * column + c.unicode() - u'A' + 1 : column;
    }
    return column - 1;
}

class Xlsx {
public:
    Xlsx(const QString& path, Job& job) : m_zip(path, Archive::Format::Zip), m_job(job) {
        while (const std::optional<Archive::Entry> entry = m_zip.next()) {
            m_job.yield();
            m_entries.tryInsert(entry->path.toLower(), *entry);
        }
    }

    QList<Worksheet> sheets() {
        QHash<QString, QString> parts;
        for (QXmlStreamReader xml(part("_rels/workbook.xml.rels")); seek(xml, u"Relationship");) {
            const QString target = parts[attributeOf(xml, u"Id")] = attributeOf(xml, u"Target");
            if (const QString type = attributeOf(xml, u"Type"); type.endsWith(u"/sharedStrings")) {
                readStrings(target);
            } else if (type.endsWith(u"/styles")) {
                readStyles(target);
            }
        }
        const QByteArray workbook = part("workbook.xml");
        if (QXmlStreamReader xml(workbook); seek(xml, u"workbookPr")) {
            m_countsFrom1904 = QStringList{"1", "true"}.contains(attributeOf(xml, u"date1904"));
        }
        QList<Worksheet> sheets;
        for (QXmlStreamReader xml(workbook); seek(xml, u"sheet");) {
            if (!attributeOf(xml, u"state").contains(u"hidden", Qt::CaseInsensitive)) {
                sheets.append({.name = attributeOf(xml, u"name"),
                               .rows = rowsIn(parts.value(attributeOf(xml, u"id")))});
            }
        }
        return sheets;
    }

private:
    QByteArray part(const QString& target) {
        const auto entry =
            m_entries.constFind(QDir::cleanPath(QDir("/xl").filePath(target)).mid(1).toLower());
        if (entry == m_entries.cend()) {
            throw damagedWorkbook();
        }
        if (entry->bytes > unpackedLimit - m_unpacked) {
            throw Error(
                fill(tr("The workbook unpacks to more than the limit of %1 MB."), unpackedLimit >> 20),
                tr("Save the sheet that is needed as CSV."), Error::Kind::OverLimit);
        }
        m_unpacked += entry->bytes;
        return m_zip.read(*entry, unpackedLimit);
    }

    void readStrings(const QString& target) {
        for (QXmlStreamReader xml(part(target)); seek(xml, u"si");) {
            m_job.yield();
            m_strings << valueInside(xml);
        }
    }

    /// Only its number format tells a date from a number.
    void readStyles(const QString& target) {
        static const QRegularExpression literal(R"("[^"]*"|\[[^\]]*\]|[\\_*].)");
        static const QRegularExpression dayOrYear("[dDyY]");
        static const QRegularExpression builtIn("^(1[4-7]|2[27-9]|3[016]|5[0-478])$");
        const QByteArray bytes = part(target);
        QHash<QString, bool> formats;
        for (QXmlStreamReader xml(bytes); seek(xml, u"numFmt");) {
            formats.tryInsert(attributeOf(xml, u"numFmtId"),
                              attributeOf(xml, u"formatCode").left(255).remove(literal).contains(dayOrYear));
        }
        QXmlStreamReader xml(bytes);
        for (seek(xml, u"cellXfs"); xml.readNextStartElement(); xml.skipCurrentElement()) {
            const QString format = attributeOf(xml, u"numFmtId");
            m_showsDate << formats.value(format, format.contains(builtIn));
        }
    }

    QString cellAt(QXmlStreamReader& xml) const {
        constexpr int daysFrom1900To1904 = 1462;
        const QString type = attributeOf(xml, u"t");
        const bool showsDate = m_showsDate.value(attributeOf(xml, u"s").toInt());
        QString value = valueInside(xml);
        bool isNumber = false;
        const double number = value.toDouble(&isNumber);
        if (!isNumber || type == u"str" || type == u"inlineStr") {
            return value;
        }
        if (type == u"s") {
            return m_strings.value(value.toInt());
        }
        if (type == u"b") {
            return number == 0 ? "FALSE" : "TRUE";
        }
        const auto days = daysOfSerial(number + (m_countsFrom1904 ? daysFrom1900To1904 : 0));
        return showsDate && days ? dateText(*days, Seconds::Shown) : workbookNumber(number);
    }

    QStringList cellsAt(QXmlStreamReader& xml) {
        QStringList cells;
        for (qsizetype column = 0; xml.readNextStartElement(); ++column) {
            column = std::max(column, columnAt(attributeOf(xml, u"r")));
            if (const QString cell = cellAt(xml); !cell.isEmpty()) {
                requireCellsWithinLimit(m_cells += column + 1 - cells.size());
                cells.resize(column);
                cells << cell;
            }
        }
        return cells;
    }

    QList<CsvRow> rowsIn(const QString& target) {
        QList<CsvRow> rows;
        qint64 number = 0;
        for (QXmlStreamReader xml(part(target)); seek(xml, u"row");) {
            m_job.yield();
            number = std::max<qint64>(number + 1, attributeOf(xml, u"r").toInt());
            if (const QStringList cells = cellsAt(xml); !cells.isEmpty()) {
                rows.append(
                    {.number = static_cast<int>(number), .cells = cells, .line = static_cast<int>(number)});
            }
        }
        return rows;
    }

    Archive m_zip;
    Job& m_job;
    QHash<QString, Archive::Entry> m_entries; ///< By their paths, in lower case.
    QStringList m_strings;
    QList<bool> m_showsDate; ///< By style.
    bool m_countsFrom1904 = false;
    qint64 m_unpacked = 0;
    qint64 m_cells = 0;
};

} // namespace

QList<Worksheet> readXlsx(const QString& path, Job& job) try {
    return Xlsx(path, job).sheets();
} catch (const Error& error) {
    const bool isUnreadable =
        error.kind() == Error::Kind::Damaged || error.kind() == Error::Kind::Unsupported;
    throw isUnreadable ? damagedWorkbook() : error;
}

Error damagedWorkbook() {
    return {tr("The workbook is damaged, has a password, or is not what its extension says."),
            tr("Open it in your spreadsheet, and save it as .xlsx or CSV without a password."),
            Error::Kind::Damaged};
}

QString workbookNumber(double number) {
    return QString::number(number, 'g', 15);
}

} // namespace pupil
