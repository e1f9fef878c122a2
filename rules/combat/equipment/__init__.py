"""What combatants carry: weapons, kit, shots and belongings."""
