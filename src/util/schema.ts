/** The part of JSON Schema that every agent host understands: flat, with `items` on every array. */
export interface Schema {
  type: 'object' | 'array' | 'string' | 'boolean' | 'number' | 'integer';
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  enum?: readonly string[];
  pattern?: string;
  minItems?: number;
  maxItems?: number;
  minimum?: number;
  maximum?: number;
}

export interface SchemaViolation {
  keyword: string;
  instancePath: string;
  params: Record<string, unknown>;
}

export interface Validator {
  (value: unknown): boolean;
  errors?: SchemaViolation[] | null;
}

export function text(description?: string): Schema {
  return { type: 'string', ...(description && { description }) };
}

export function flag(description?: string): Schema {
  return { type: 'boolean', ...(description && { description }) };
}

export function list(items: Schema, description?: string, bounds: Pick<Schema, 'minItems' | 'maxItems'> = {}): Schema {
  return { type: 'array', ...(description && { description }), items, ...bounds };
}

/** Unknown keys are allowed: some hosts add their own. */
export function record(properties: Record<string, Schema>, required: string[] = []): Schema {
  return { type: 'object', properties, ...(required.length > 0 && { required }) };
}
