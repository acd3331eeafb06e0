package io.serac.planner.manifest;

import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.Decoder;

import java.io.IOException;
import java.util.function.BiFunction;
import java.util.function.Function;

/// Reads one Avro value, and puts it wherever it is wanted. Steps are composed to follow a file's schema.
interface Step
{
    void read(Decoder in)
            throws IOException;

    static Step skip(Schema schema)
    {
        return in -> GenericDatumReader.skip(schema, in);
    }

    static Step elements(Step element)
    {
        return in -> {
            for (long count = in.readArrayStart(); count > 0; count = in.arrayNext()) {
                for (long index = 0; index < count; index++) {
                    element.read(in);
                }
            }
        };
    }

    static Step fields(Schema struct, BiFunction<Schema.Field, Schema, Step> fieldStep)
    {
        Step[] steps = struct.getFields().stream()
                .map(field -> optional(field.schema(), schema -> fieldStep.apply(field, schema)))
                .toArray(Step[]::new);
        return in -> {
            for (Step step : steps) {
                step.read(in);
            }
        };
    }

    static Step optional(Schema schema, Function<Schema, Step> present)
    {
        if (schema.getType() == Schema.Type.NULL) {
            return _ -> {};
        }
        if (!schema.isUnion()) {
            return present.apply(schema);
        }
        Step[] branches = schema.getTypes().stream().map(branch -> optional(branch, present)).toArray(Step[]::new);
        return in -> branches[in.readIndex()].read(in);
    }
}
