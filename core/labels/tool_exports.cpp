#include "core/labels/tool_exports.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/labels/headings.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QXmlStreamReader>

namespace pupil {
namespace {

QString cellOfJson(const QJsonValue& value) {
    if (value.isArray() || value.isObject()) {
        return QString::fromUtf8(
            (value.isArray() ? QJsonDocument(value.toArray()) : QJsonDocument(value.toObject()))
                .toJson(QJsonDocument::Compact));
    }
    return value.isDouble() && value.toDouble() == static_cast<double>(value.toInteger())
               ? QString::number(value.toInteger())
               : value.toVariant().toString().trimmed();
}

/// Records with named fields, which become columns as they turn up.
class Records {
public:
    explicit Records(Job& job) : m_job(job) {}

    void add(const QJsonObject& record) {
        m_job.yield();
        const auto number = static_cast<int>(m_rows.size());
        QStringList cells;
        for (auto field = record.begin(); field != record.end(); ++field) {
            const auto [column, isNew] = m_columns.tryInsert(field.key(), m_columns.size());
            if (isNew) {
                m_rows.first().cells << field.key();
            }
            cells.resize(m_columns.size());
            cells[*column] = cellOfJson(field.value());
        }
        m_rows.append({.number = number, .cells = cells, .line = number});
        requireCellsWithinLimit(m_rows.size() * m_columns.size());
    }

    [[nodiscard]] QList<CsvRow> rows() && {
        for (CsvRow& row : m_rows) {
            row.cells.resize(m_columns.size());
        }
        return std::move(m_rows);
    }

private:
    Job& m_job;
    QHash<QString, qsizetype> m_columns;
    QList<CsvRow> m_rows{CsvRow()};
};

QJsonObject withResults(QJsonObject record, const QJsonArray& results) {
    for (const QJsonValue result : results) {
        const QJsonValue value = result["value"];
        const QString type = result["type"].toString();
        const QString name = result["from_name"].toString();
        if (value.toObject().contains(u"x") || value.toObject().contains(u"points")) {
            record[name] = QJsonArray{value}; // of a region, and not of the image
        } else if (type == u"taxonomy") {
            QJsonArray leaves;
            for (const QJsonValue path : value[type].toArray()) {
                leaves << path[path.toArray().size() - 1];
            }
            record[name] = leaves;
        } else if (type == u"choices" || type == u"rating" || type == u"number") {
            record[name] = value[type];
        }
    }
    return record;
}

/// A row for each annotation, as in Label Studio's CSV. Its predictions are a model's, and no labels.
void addStudioTask(Records& records, const QJsonValue& task) {
    QJsonObject record = task["data"].toObject();
    record["annotator"] = record["annotation_id"] = QString();
    records.add(record);
    for (int number = 0; const QJsonValue annotation : task["annotations"].toArray()) {
        if (!annotation["was_cancelled"].toBool()) {
            record["annotation_id"] = ++number;
            records.add(withResults(record, annotation["result"].toArray()));
        }
    }
}

void addRecord(Records& records, const QJsonValue& record) {
    if (record["data"].isObject() && record["annotations"].isArray()) {
        addStudioTask(records, record);
    } else if (record.toArray().size() == 2) {
        records.add({{"file", record[0]}, {"value", record[1]}});
    } else {
        records.add(record.toObject());
    }
}

void addDatumaro(Records& records, const QJsonValue& json) {
    const QJsonValue classes = json["categories"]["label"]["labels"];
    for (const QJsonValue item : json["items"].toArray()) {
        QJsonArray labels;
        for (const QJsonValue annotation : item["annotations"].toArray()) {
            if (annotation["type"].toString() == u"label") {
                labels << classes[annotation["label_id"].toInt(-1)]["name"];
            }
        }
        records.add({{"file", item["id"]}, {"label", labels.isEmpty() ? QJsonValue() : labels}});
    }
}

void addMembers(Records& records, const QJsonObject& object) {
    for (auto member = object.begin(); member != object.end(); ++member) {
        QJsonObject record = member->isObject() ? member->toObject() : QJsonObject{{"value", *member}};
        record["file"] = member.key();
        records.add(record);
    }
}

QJsonDocument parsedJson(const QByteArray& bytes, const QString& place) {
    QJsonParseError error;
    QJsonDocument document = QJsonDocument::fromJson(bytes, &error);
    if (document.isNull()) {
        throw Error(fill(tr("%1 is not JSON: %2 at byte %3."), place, error.errorString(), error.offset),
                    tr("Export it again."), Error::Kind::Damaged);
    }
    return document;
}

} // namespace

QList<CsvRow> rowsOfJson(const QString& text, Job& job) {
    const QJsonDocument json = parsedJson(text.toUtf8(), tr("This"));
    const QJsonObject object = json.object();
    Records records(job);
    const QJsonValue only = object.size() == 1 ? QJsonValue(*object.begin()) : QJsonValue();
    if (json.isArray() || only[0].isObject() || only[0].isArray()) {
        for (const QJsonValue record : json.isArray() ? json.array() : only.toArray()) {
            addRecord(records, record);
        }
    } else if (json["items"].isArray() && json["categories"].isObject()) {
        addDatumaro(records, object);
    } else {
        addMembers(records, only.isObject() ? only.toObject() : object);
    }
    return std::move(records).rows();
}

QList<CsvRow> rowsOfJsonLines(const QString& text, Job& job) {
    Records records(job);
    for (int number = 0; const QStringView line : QStringTokenizer(text, u'\n')) {
        if (++number; !line.trimmed().isEmpty()) {
            addRecord(records, parsedJson(line.toUtf8(), fill(tr("Line %1"), number)).object());
        }
    }
    return std::move(records).rows();
}

QList<CsvRow> rowsOfCvat(const QString& text, Job& job) {
    Records records(job);
    QXmlStreamReader xml(text);
    xml.readNextStartElement();
    while (xml.readNextStartElement()) {
        if (xml.name() != u"image") {
            xml.skipCurrentElement();
            continue;
        }
        const QString name = xml.attributes().value("name").toString();
        const QString subset = xml.attributes().value("subset").toString();
        QJsonArray tags;
        for (; xml.readNextStartElement(); xml.skipCurrentElement()) {
            if (xml.name() == u"tag") {
                tags << xml.attributes().value("label").toString();
            }
        }
        records.add({{"file", name},
                     {"label", tags.isEmpty() ? QJsonValue() : tags},
                     {"split", splitIn(subset) ? subset : QString()}});
    }
    if (xml.hasError()) {
        throw Error(fill(tr("This is not XML, at line %1: %2"), xml.lineNumber(), xml.errorString()),
                    tr("Export it again."), Error::Kind::Damaged);
    }
    return std::move(records).rows();
}

} // namespace pupil
